package dev.allot.benchmarks.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * Starts programs in a suite's folder, waits for conditions, and runs work in parallel.
 *
 * @param home Allot's unpacked archive
 */
public record Harness(Path home, Path folder) {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  /** Starts a program whose output goes to NAME.log. */
  public Process start(String name, Map<String, String> environment, List<String> command)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(folder.resolve(name + ".log").toFile()));
    builder.environment().putAll(environment);
    return builder.start();
  }

  /** Runs a command that must succeed, and returns its output. */
  public String run(Map<String, String> environment, String... command)
      throws IOException, InterruptedException {
    Path errors = folder.resolve("errors-" + Thread.currentThread().threadId());
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(errors.toFile());
    builder.environment().putAll(environment);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed: " + Files.readString(errors));
    }
    return output;
  }

  /** Polls until the condition holds. An exception counts as not yet. */
  public static void await(String what, long everyMillis, Callable<Boolean> condition)
      throws InterruptedException {
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    Exception last = null;
    while (System.nanoTime() < deadline) {
      try {
        if (condition.call()) {
          return;
        }
      } catch (Exception failure) {
        last = failure;
      }
      Thread.sleep(everyMillis);
    }
    throw new IllegalStateException("Waited in vain for " + what, last);
  }

  /** Runs a task on so many threads at once, each with its number, and throws if any does. */
  public static void together(int threads, Numbered task)
      throws InterruptedException, ExecutionException {
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      List<Callable<Boolean>> calls =
          IntStream.range(0, threads)
              .<Callable<Boolean>>mapToObj(
                  number ->
                      () -> {
                        task.run(number);
                        return true;
                      })
              .toList();
      for (Future<Boolean> done : pool.invokeAll(calls)) {
        done.get();
      }
    }
  }

  /** A task that is told which thread it is. */
  public interface Numbered {
    void run(int number) throws Exception;
  }

  public static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }
}
