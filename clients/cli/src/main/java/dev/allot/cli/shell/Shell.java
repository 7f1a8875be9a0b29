package dev.allot.cli.shell;

import dev.allot.client.AllotClient;
import dev.allot.slurm.Printable;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a command has around it: its variables, directory and streams, and the cluster.
 *
 * @param program the name that it was called by
 * @param onTerminal whether a person reads the output
 */
public record Shell(
    String program,
    Map<String, String> environment,
    Path directory,
    InputStream in,
    PrintStream out,
    PrintStream err,
    BooleanSupplier onTerminal,
    AtomicReference<@Nullable AllotClient> sharedClient) {
  public Shell(
      String program,
      Map<String, String> environment,
      Path directory,
      InputStream in,
      PrintStream out,
      PrintStream err,
      BooleanSupplier onTerminal) {
    this(program, environment, directory, in, out, err, onTerminal, new AtomicReference<>());
  }

  public Shell withEnvironment(Map<String, String> variables) {
    return new Shell(program, variables, directory, in, out, err, onTerminal);
  }

  /** It is made on first use, because some commands work without a cluster. */
  public AllotClient client() {
    AllotClient client = sharedClient.get();
    if (client == null) {
      client = AllotClient.fromEnvironment(environment).withOutageListener(this::note);
      sharedClient.set(client);
    }
    return client;
  }

  public ZonedDateTime now() {
    return ZonedDateTime.now(ZoneId.systemDefault());
  }

  public void error(@Nullable String message) {
    note("error: " + message);
  }

  public void warn(String message) {
    note("warning: " + message);
  }

  /** One line on standard error, after all that was printed before it. */
  public void note(String message) {
    out.flush();
    err.println(program + ": " + Printable.line(message));
  }

  /** The name and version of the product. */
  public static String version() {
    return "allot "
        + Objects.requireNonNullElse(
            Shell.class.getPackage().getImplementationVersion(), "(not packaged)");
  }
}
