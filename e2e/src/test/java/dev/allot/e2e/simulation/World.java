package dev.allot.e2e.simulation;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;

/** Simulated time, with one source of chance and one order of events. */
final class World {
  private record Due(long millis, long sequence, Runnable task) {}

  /** One life of one process. Its work stops when it is killed, and waits while it is frozen. */
  final class Life {
    boolean alive = true;
    long frozenUntil;

    void after(long millis, Runnable task) {
      World.this.after(
          millis,
          () -> {
            if (alive && now < frozenUntil) {
              after(frozenUntil - now, task);
            } else if (alive) {
              task.run();
            }
          });
    }

    void every(long millis, Runnable task) {
      after(
          random.nextLong(millis / 2, millis),
          () -> {
            task.run();
            every(millis, task);
          });
    }
  }

  final Random random;
  long now = 1_000_000_000;
  boolean faulty = true;
  private final Queue<Due> agenda =
      new PriorityQueue<>(Comparator.comparingLong(Due::millis).thenComparingLong(Due::sequence));
  private long sequence;

  World(long seed) {
    random = new Random(seed);
  }

  Life newLife() {
    return new Life();
  }

  Instant instant() {
    return Instant.ofEpochMilli(now);
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  void after(long millis, Runnable task) {
    agenda.add(new Due(now + millis, sequence++, task));
  }

  void runFor(long millis) {
    long end = now + millis;
    while (!agenda.isEmpty() && agenda.peek().millis() <= end) {
      Due due = agenda.remove();
      now = due.millis();
      due.task().run();
    }
    now = end;
  }
}
