package dev.allot.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.client.AllotClient;
import dev.allot.slurm.Printable;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.values.TimeFormat;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What a command has around it: its variables, directory and streams, and the cluster.
 *
 * @param program the name that it was called by
 */
public record Shell(
    String program,
    Map<String, String> environment,
    Path directory,
    InputStream in,
    PrintStream out,
    PrintStream err,
    CallingProcess process,
    AtomicReference<@Nullable AllotClient> sharedClient) {
  public Shell(
      String program,
      Map<String, String> environment,
      Path directory,
      InputStream in,
      PrintStream out,
      PrintStream err,
      CallingProcess process) {
    this(program, environment, directory, in, out, err, process, new AtomicReference<>());
  }

  public Shell withEnvironment(Map<String, String> variables) {
    return new Shell(program, variables, directory, in, out, err, process);
  }

  /** It is made on first use, because some commands work without a cluster. */
  public AllotClient client() {
    AllotClient client = sharedClient.get();
    if (client == null) {
      client = AllotClient.fromEnvironment(withAbsolutePaths()).withOutageListener(this::note);
      sharedClient.set(client);
    }
    return client;
  }

  /** The warm process has another directory than its caller. */
  private Map<String, String> withAbsolutePaths() {
    Map<String, String> variables = new HashMap<>(environment);
    for (String name : List.of("ALLOT_CA_FILE", "ALLOT_LOGIN_SOCKET")) {
      variables.computeIfPresent(
          name,
          (_, path) -> path.isEmpty() || path.startsWith("/") ? path : directory + "/" + path);
    }
    return variables;
  }

  /** Writes times as SLURM_TIME_FORMAT asks. */
  public TimeFormat timeFormat() {
    return TimeFormat.of(environment, now());
  }

  public ZonedDateTime now() {
    return ZonedDateTime.now(ZoneId.systemDefault());
  }

  public void print(List<String> lines) {
    for (String line : lines) {
      out.writeBytes((line + "\n").getBytes(UTF_8));
    }
  }

  /** As JSON, or as YAML if the options ask for that. */
  public void print(JsonAnswer answer, Arguments arguments) {
    String parser = arguments.last("json").or(() -> arguments.last("yaml")).orElse("");
    try {
      answer.write(
          parser.isEmpty() ? JsonAnswer.PARSER : parser,
          arguments.has("yaml"),
          new BufferedWriter(new OutputStreamWriter(out, UTF_8)));
    } catch (IOException _) {
      throw new OutputClosedException();
    }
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
