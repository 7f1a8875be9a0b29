package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.spool.FieldRecord;
import dev.allot.agent.spool.RunFile;
import dev.allot.api.internal.v1.RunId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Manages the helper process that forks supervisors. They keep running if it ends. */
final class SupervisorLauncher {
  private static final Duration LONGEST_CLAIM = Duration.ofSeconds(10);

  /** The launcher is replaced after this long, so that supervisors get upgraded libraries. */
  private static final Duration LIFETIME = Duration.ofMinutes(5);

  private final SupervisorProgram program;
  private final Lock turn = new ReentrantLock();
  private volatile @Nullable Process process;
  private volatile boolean closed;
  private long startNanos;

  SupervisorLauncher(SupervisorProgram program) {
    this.program = program;
  }

  /** Returns once the run is claimed, by the supervisor that this leaves behind or by another. */
  void launch(RunId id) throws IOException, InterruptedException {
    turn.lockInterruptibly();
    try {
      Process present = fresh();
      CompletableFuture<Boolean> answered =
          new CompletableFuture<Boolean>()
              .completeOnTimeout(false, LONGEST_CLAIM.toMillis(), TimeUnit.MILLISECONDS);
      var _ =
          answered.thenAccept(
              inTime -> {
                if (!inTime) {
                  present.toHandle().destroyForcibly();
                }
              });
      try {
        ask(present, id);
      } finally {
        answered.complete(true);
      }
    } finally {
      turn.unlock();
    }
  }

  private Process fresh() throws IOException, InterruptedException {
    Process present = process;
    if (present == null
        || !present.isAlive()
        || System.nanoTime() - startNanos > LIFETIME.toNanos()) {
      if (present != null) {
        present.destroyForcibly();
      }
      present = program.launcher();
      process = present;
      startNanos = System.nanoTime();
    }
    if (closed) {
      present.destroyForcibly();
      throw new InterruptedException();
    }
    return present;
  }

  private static void ask(Process launcher, RunId id) throws IOException, InterruptedException {
    launcher.getOutputStream().write(new FieldRecord().add("run", RunFile.stem(id)).bytes());
    launcher.getOutputStream().flush();
    InputStream answer = launcher.getInputStream();
    ByteArrayOutputStream reason = new ByteArrayOutputStream();
    for (int next = answer.read(); next != 0; next = answer.read()) {
      if (next < 0) {
        SupervisorProgram.finish(launcher);
        throw new IOException("The launcher has ended.");
      }
      reason.write(next);
    }
    if (reason.size() > 0) {
      throw new IOException(reason.toString(UTF_8));
    }
  }

  void close() {
    closed = true;
    Process present = process;
    if (present != null) {
      present.destroyForcibly();
    }
  }
}
