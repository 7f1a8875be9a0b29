package dev.allot.cli.warm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Runs the one call that a connection brings. */
public record CallHandler(WarmServer.Commands commands) {
  /** The commands whose own process stays with them. */
  static final Set<String> ATTENDED = Set.of("srun", "salloc", "sattach", "sbcast");

  /** For a JVM that a command has started for itself alone, with the connection as its input. */
  public void serveInherited() {
    try {
      if (!(System.inheritedChannel() instanceof SocketChannel channel)) {
        throw new IOException("only the commands start this process");
      }
      Thread call = Thread.startVirtualThread(() -> serve(channel, ATTENDED::contains));
      call.join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * A command whose caller is killed is interrupted, so that it does nothing more in their name.
   */
  void serve(SocketChannel channel, Predicate<String> allowed) {
    try (channel) {
      CallerLink link = new CallerLink(channel);
      link.send(new Frame(Frame.HELLO, new byte[0]));
      Frame call = link.receive();
      if (call.type() == Frame.CALL) {
        run(link, new RemoteProcess(link, call), allowed);
      }
    } catch (IOException _) {
      // The caller has gone.
    }
  }

  private void run(CallerLink link, RemoteProcess caller, Predicate<String> allowed)
      throws IOException {
    List<String> words = caller.words();
    Map<String, String> environment = caller.environment();
    if (!allowed.test(words.getFirst()) || needsOwnProcess(words, environment)) {
      link.send(new Frame(Frame.DIRECTLY, new byte[0]));
      return;
    }
    link.send(Repeat.of(words).begin(words.getFirst()));
    Thread command = Thread.currentThread();
    Thread.ofVirtual()
        .start(
            () -> {
              caller.listen();
              command.interrupt();
            });
    int status =
        commands.run(
            words,
            environment,
            caller.directory(),
            link.input(),
            link.output(Frame.OUTPUT),
            link.output(Frame.ERROR),
            caller);
    link.send(new Frame(Frame.EXIT, new byte[] {(byte) status}));
  }

  /** A job that requeues itself is sent TERM at once, which only the launcher has it outlive. */
  private static boolean needsOwnProcess(List<String> words, Map<String, String> environment) {
    return words.getFirst().equals("scontrol")
        && words.size() > 1
        && words.get(1).startsWith("requeue")
        && environment.containsKey("SLURM_JOB_ID");
  }
}
