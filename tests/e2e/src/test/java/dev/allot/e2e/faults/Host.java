package dev.allot.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A machine of its own: network and mount namespaces, with a cable to the test's bridge. */
final class Host implements AutoCloseable {
  private static final String NETWORK = "10.77.0.";

  final String address;
  private final Path folder;
  private final String cable;

  /** Keeps the namespaces until its input closes, which is also when the test's JVM dies. */
  private final Process holder;

  Host(Path folder, int number) throws IOException {
    this.folder = folder;
    address = NETWORK + number;
    cable = "cable" + number;
    holder =
        new ProcessBuilder("unshare", "--net", "--mount", "sh", "-c", "echo; exec cat").start();
    assertThat(holder.getInputStream().read()).isEqualTo('\n');
    shell(
        folder,
        "ip link add %s type veth peer eth0 netns %d && ip link set %s master bridge0 up"
            .formatted(cable, holder.pid(), cable));
    run(
        "ip link set lo up && ip address add %s/24 dev eth0 && ip link set eth0 up"
            .formatted(address));
  }

  static void buildBridge(Path folder) throws IOException {
    assertThat(NetworkInterface.networkInterfaces().map(NetworkInterface::getName))
        .as("this suite runs only in a network namespace of its own")
        .containsExactly("lo");
    shell(
        folder,
        "ip link add bridge0 type bridge && ip address add %s1/24 dev bridge0 && ip link set bridge0 up"
            .formatted(NETWORK));
  }

  static void shell(Path folder, String script) throws IOException {
    Child.run(folder, List.of("sh", "-c", script));
  }

  /** The command becomes the process that is started, so signals reach it. */
  List<String> command(List<String> words) {
    return Stream.concat(
            Stream.of(
                "nsenter",
                "-t",
                Long.toString(holder.pid()),
                "--net",
                "--mount",
                "env",
                "-C",
                folder.toString()),
            words.stream())
        .toList();
  }

  void run(String script) throws IOException {
    Child.run(folder, command(List.of("sh", "-c", script)));
  }

  /** Packets vanish in both directions, and neither side is told. */
  void cutOff() throws IOException {
    shell(folder, "ip link set " + cable + " nomaster");
  }

  void reconnect() throws IOException {
    shell(folder, "ip link set " + cable + " master bridge0");
  }

  @Override
  public void close() {
    holder.destroy();
  }
}
