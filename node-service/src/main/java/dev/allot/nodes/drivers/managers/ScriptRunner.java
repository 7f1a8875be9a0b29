package dev.allot.nodes.drivers.managers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import dev.allot.nodes.drivers.managers.formats.ManagerException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Calls one manager's URLs, each with a deadline and a limit on what it prints. No shell is
 * involved.
 */
final class ScriptRunner {
  static final int MAX_OUTPUT_BYTES = 64 << 20;
  private static final int MAX_ERROR_BYTES = 4096;
  private static final String EXEC = "exec://";
  private static final String FILE = "file://";
  private static final int HTTP_CLASS = 100;

  /** Platform threads, because they sleep in reads of pipes and files. */
  private static final ExecutorService READERS =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().daemon().name("manager-call-", 1).factory());

  private final ManagerSettings settings;
  private final Supplier<HttpClient> http = Suppliers.memoize(HttpClient::newHttpClient);

  ScriptRunner(ManagerSettings settings) {
    this.settings = settings;
  }

  static boolean accepts(Action action, String url) {
    if (url.startsWith(EXEC + "/") || url.startsWith(FILE + "/")) {
      return url.startsWith(EXEC) || action.isPolled();
    }
    try {
      URI uri = new URI(url);
      return uri.getHost() != null
          && (url.matches("https?://.*")
              || (action.isPolled() && url.startsWith("ganglia://") && uri.getPort() > 0));
    } catch (URISyntaxException _) {
      return false;
    }
  }

  String call(Action action, String... arguments) throws ManagerException, InterruptedException {
    return callAs("", action, List.of(arguments));
  }

  /** A program runs as this user, or as the service if none is named. */
  String callAs(String user, Action action, List<String> arguments)
      throws ManagerException, InterruptedException {
    String text = new String(bytes(user, action, arguments), UTF_8).replace("\uFEFF", "");
    String first = text.lines().findFirst().orElse("");
    // A record may have the word in a value, such as a job's name.
    if ((action.isPolled() ? first.split("=", 2)[0] : first).contains("ERROR")) {
      throw new ManagerException("it printed " + ManagerException.quote(first));
    }
    if (text.isBlank() && !action.isPolled()) {
      throw new ManagerException("it printed nothing, which counts as a failure");
    }
    return text;
  }

  byte[] bytes(String user, Action action, List<String> arguments)
      throws ManagerException, InterruptedException {
    String url = settings.urls().get(action);
    if (url == null) {
      throw new ManagerException("it is not set. Add it to the manager's urls");
    }
    if (url.startsWith(EXEC)) {
      List<String> asUser =
          user.isEmpty() ? List.of() : List.of("/usr/sbin/runuser", "-u", user, "--");
      return run(
          Stream.of(
                  asUser,
                  List.of(url.substring(EXEC.length()).strip().split("\\s+", -1)),
                  arguments)
              .flatMap(List::stream)
              .toList());
    }
    return inTime(
        READERS.submit(
            () -> {
              try (InputStream stream =
                  url.startsWith(FILE)
                      ? Files.newInputStream(Path.of(url.substring(FILE.length())))
                      : open(URI.create(url), action, arguments)) {
                return limited(stream);
              }
            }));
  }

  byte[] run(List<String> command) throws ManagerException, InterruptedException {
    Process process;
    try {
      process =
          new ProcessBuilder(command)
              .redirectInput(new File("/dev/null"))
              .directory(new File("/"))
              .start();
    } catch (IOException e) {
      throw new ManagerException(String.valueOf(e.getMessage()));
    }
    try {
      Future<String> errors =
          READERS.submit(
              () -> {
                try (InputStream stream = process.getErrorStream()) {
                  String start = new String(stream.readNBytes(MAX_ERROR_BYTES), UTF_8);
                  stream.transferTo(OutputStream.nullOutputStream());
                  return start;
                }
              });
      return inTime(
          READERS.submit(
              () -> {
                try (InputStream stream = process.getInputStream()) {
                  byte[] output = limited(stream);
                  if (process.waitFor() != 0) {
                    throw new ManagerException(
                        "it exited with status %d: %s"
                            .formatted(
                                process.exitValue(),
                                ManagerException.quote(
                                    errors.get()
                                        + " "
                                        + new String(
                                            output,
                                            0,
                                            Math.min(output.length, MAX_ERROR_BYTES),
                                            UTF_8))));
                  }
                  return output;
                }
              }));
    } finally {
      if (process.isAlive()) {
        List<ProcessHandle> family = process.descendants().toList();
        process.toHandle().destroyForcibly();
        family.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  private InputStream open(URI uri, Action action, List<String> arguments)
      throws IOException, InterruptedException, ManagerException {
    if (uri.getScheme().equals("ganglia")) {
      return Channels.newInputStream(
          SocketChannel.open(new InetSocketAddress(uri.getHost(), uri.getPort())));
    }
    HttpRequest.Builder request = HttpRequest.newBuilder(uri);
    if (!action.isPolled()) {
      request
          .header("Content-Type", "application/x-www-form-urlencoded")
          .POST(
              HttpRequest.BodyPublishers.ofString(
                  arguments.stream()
                      .map(one -> "arg=" + URLEncoder.encode(one, UTF_8))
                      .collect(Collectors.joining("&"))));
    }
    HttpResponse<InputStream> response =
        http.get().send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    if (response.statusCode() / HTTP_CLASS != 2) {
      response.body().close();
      throw new ManagerException("it answered with HTTP status " + response.statusCode());
    }
    return response.body();
  }

  private static byte[] limited(InputStream stream) throws IOException, ManagerException {
    byte[] output = stream.readNBytes(MAX_OUTPUT_BYTES + 1);
    if (output.length > MAX_OUTPUT_BYTES) {
      throw new ManagerException("it printed more than the limit of 64 MiB, and was ended");
    }
    return output;
  }

  private byte[] inTime(Future<byte[]> output) throws ManagerException, InterruptedException {
    try {
      return output.get(settings.timeout().toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException _) {
      throw new ManagerException(
          "it timed out after %s s, and was ended"
              .formatted(
                  BigDecimal.valueOf(settings.timeout().toMillis(), 3)
                      .stripTrailingZeros()
                      .toPlainString()));
    } catch (ExecutionException e) {
      throw e.getCause() instanceof ManagerException failure
          ? failure
          : new ManagerException("it cannot be read (" + e.getCause() + ")");
    } finally {
      output.cancel(true);
    }
  }
}
