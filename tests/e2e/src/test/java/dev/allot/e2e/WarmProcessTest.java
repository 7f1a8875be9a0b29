package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JVM that stays behind the Slurm-named commands. Each test gives it a folder of its own. */
@OnSharedCluster
class WarmProcessTest {
  private final Up cluster = Up.shared();
  @TempDir Path work;

  @AfterEach
  void endWarmProcesses() {
    warm().forEach(ProcessHandle::destroy);
    Waiting.await().until(() -> warm().isEmpty());
  }

  @Test
  void fiftyFirstCallsStartOne() throws IOException {
    shell("for i in $(seq 50); do sinfo -h -o %D >out.$i & done; wait");

    assertThat(shell("cat out.*").lines()).hasSize(50).containsOnly("4");
    assertThat(warm()).hasSize(1);
  }

  @Test
  void aCallThatIsCutOffAfterItsJobWasQueuedQueuesNoOther() throws IOException {
    Child call = start("printf '#!/bin/sh\\nexit 5' | sbatch --parsable --wait --hold -J cut-late");
    Waiting.await().until(() -> call.output().endsWith("\n"));
    String id = call.output().strip();

    killWarm();
    shell("scontrol release " + id);

    assertThat(call.awaitExit()).isEqualTo(5);
    assertThat(call.output()).isEqualTo(id + "\n");
    assertThat(shell("sacct -nXP --name cut-late -o JobID")).isEqualTo(id);
  }

  @Test
  void aCallThatIsCutOffWhileItReadsItsScriptLosesNoneOfIt() throws IOException {
    // More than a pipe holds, so that the file appears only once the call has begun to read.
    Child call =
        start(
            "(echo '#!/bin/sh'; yes '#' | head -100000; touch begun; "
                + Client.untilExists("go")
                + "; echo 'echo whole') | sbatch --parsable --wait -J cut-early -o out");
    Waiting.await().until(() -> Files.exists(work.resolve("begun")));

    killWarm();
    Files.createFile(work.resolve("go"));

    assertThat(call.awaitExit()).as(call.output()).isZero();
    assertThat(work.resolve("out")).hasContent("whole");
    assertThat(shell("sacct -nXP --name cut-early -o JobID")).isEqualTo(call.output().strip());
  }

  @Test
  void eachCallHasItsOwnTokenFolderUmaskAndFiles() throws IOException {
    assertThat(
            shell("sinfo -h -o %D; ALLOT_TOKEN=wrong sinfo -h -o %D 2>/dev/null || echo refused")
                .lines())
        .containsExactly("4", "refused");

    shell(
        "mkdir sub; cd sub; umask 027; printf '#!/bin/sh\\numask; echo $WORD' >job.sh; WORD=mine sbatch -W -o out /dev/fd/7 7<job.sh");

    assertThat(work.resolve("sub/out")).hasContent("0027\nmine");
    assertThat(warm()).hasSize(1);
  }

  @Test
  void itKeepsNothingOfItsFirstCaller() throws IOException {
    shell("sinfo | cat");

    assertThat(Path.of("/proc/" + warm().getFirst().pid(), "environ"))
        .content()
        .doesNotContain("ALLOT_TOKEN");
  }

  @Test
  void aJobHasOneOfItsOwnAndSoHasACallerThatIsHeldBack() throws IOException {
    shell("sinfo; SLURM_JOB_ID=7 sinfo; nice sinfo; (ulimit -St 900; sinfo)");

    assertThat(warm()).hasSize(4);
  }

  @Test
  void oneThatLeavesSparesTheSocketOfItsSuccessor() throws IOException {
    shell("sinfo; rm allot-*/*");
    ProcessHandle first = warm().getFirst();
    shell("sinfo");

    first.destroy();
    Waiting.await().until(() -> !warm().contains(first));

    assertThat(shell("find allot-* -type s")).hasLineCount(1);
  }

  @Test
  void aSignalEndsTheCallAndNotTheProcess() throws IOException {
    Child call = start("exec sinfo -i 1");
    call.awaitOutput("PARTITION");
    List<ProcessHandle> before = warm();

    assertThat(call.stop()).isEqualTo(143);

    shell("sinfo");
    assertThat(warm()).isEqualTo(before);
  }

  @Test
  void itLeavesAfterItsRestAndCanBeDoneWithout() throws IOException {
    assertThat(shell("ALLOT_WARM_SECONDS=0 sinfo -h -o %D")).isEqualTo("4");
    assertThat(warm()).isEmpty();

    shell("ALLOT_WARM_SECONDS=1 sinfo");
    Waiting.await().until(() -> warm().isEmpty());
    assertThat(shell("find allot-* -type s")).isEmpty();
  }

  @Test
  void aFolderThatOthersCanEnterIsNotUsed() throws IOException {
    assertThat(
            shell("mkdir -m 777 allot-$(id -u); ALLOT_WARM_SECONDS=1 sinfo -h -o %D; ls allot-*"))
        .isEqualTo("4");
  }

  @Test
  @Tag("clusters")
  void usersCannotReachEachOthers() throws IOException {
    assumeTrue(Product.USER.equals("root"), "needs root");
    // The other user may be unable to reach the checkout.
    shell(
        "chmod 1777 .; mkdir home; cp -a %s/bin %<s/lib %<s/libexec home".formatted(Product.HOME));
    String nobody = "setpriv --reuid=65534 --regid=65534 --clear-groups ";
    shell("home/bin/sinfo; " + nobody + "home/bin/sinfo");
    assertThat(warm())
        .map(process -> process.info().user().orElseThrow())
        .containsExactlyInAnyOrder("root", "nobody");

    assertThat(shell(nobody + "ls allot-0 2>/dev/null || echo closed")).isEqualTo("closed");
    // No folder keeps root out, so the process itself must.
    try (SocketChannel intruder =
        SocketChannel.open(
            UnixDomainSocketAddress.of(Product.find(work.resolve("allot-65534"), "*")))) {
      assertThat(intruder.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }
  }

  private void killWarm() {
    ProcessHandle process = warm().getFirst();
    process.destroyForcibly();
    Waiting.await().until(() -> !warm().contains(process));
  }

  private List<ProcessHandle> warm() {
    return ProcessHandle.allProcesses()
        .filter(
            process -> process.info().commandLine().orElse("").contains("allot-warm " + work + "/"))
        .toList();
  }

  private String apart(String commands) {
    return "export XDG_RUNTIME_DIR=" + work + " ALLOT_WARM_SECONDS=300; " + commands;
  }

  private String shell(String commands) throws IOException {
    return cluster.shell(work, apart(commands));
  }

  private Child start(String commands) throws IOException {
    return new Child(
        work,
        Map.of(),
        List.of("sh", "-c", ". \"$0\"; " + apart(commands), cluster.env.toString()));
  }
}
