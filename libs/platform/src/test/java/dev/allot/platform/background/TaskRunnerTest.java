package dev.allot.platform.background;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TaskRunnerTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private final TaskRunner tasks = new TaskRunner();
  private final AtomicInteger runs = new AtomicInteger();

  @AfterEach
  void stop() {
    tasks.stop();
  }

  @Test
  void aCallerWaitsForAllStepsOfARunThatBeginsAfterItsCall() {
    AtomicInteger waiting = new AtomicInteger();
    Task task =
        tasks.repeat(
            HOUR, HOUR, "Nothing", () -> waiting.updateAndGet(left -> Math.max(0, left - 1)) > 0);
    tasks.start();

    for (int round = 0; round < 100; round++) {
      waiting.set(50);
      task.runAndWait(HOUR);
      assertThat(waiting).hasValue(0);
    }
  }

  @Test
  void failedWorkReleasesItsCallersAndIsTriedAgain() {
    AtomicBoolean broken = new AtomicBoolean(true);
    Task task =
        tasks.repeat(
            Duration.ofMillis(1),
            Duration.ofMillis(4),
            "Nothing",
            () -> {
              if (broken.get()) {
                throw new IOException("broken");
              }
              runs.incrementAndGet();
              return false;
            });
    tasks.start();

    task.runAndWait(HOUR);
    assertThat(task.isFailing()).isTrue();
    assertThat(runs).hasValue(0);

    broken.set(false);
    task.runAndWait(HOUR);
    assertThat(task.isFailing()).isFalse();
    assertThat(runs).hasPositiveValue();
  }

  @Test
  void anErrorCountsAsAFailure() {
    Task task =
        tasks.every(
            Duration.ofMillis(1),
            "Nothing",
            () -> {
              throw new StackOverflowError();
            });
    tasks.start();

    task.runAndWait(HOUR);

    assertThat(task.isFailing()).isTrue();
  }

  @Test
  void stoppingEndsATaskThatIsFailing() throws Exception {
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    tasks.start();
    tasks.every(
        HOUR,
        "Nothing",
        () -> {
          thread.complete(Thread.currentThread());
          throw new IllegalStateException("broken");
        });
    Thread running = thread.get();

    tasks.stop();

    assertThat(running.join(Duration.ofMinutes(1))).isTrue();
  }
}
