package dev.allot.simulation;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.SplittableRandom;

/** Simulated time, with one source of chance and one order of events. */
final class World {
  private static final int CRASH_IS_ONE_IN = 500;

  private record Due(long millis, long sequence, Runnable task) {}

  /** Ends a process within a step. It is an error so that no code of the product catches it. */
  private static final class Crash extends Error {
    Crash() {
      super(null, null, false, false);
    }
  }

  /** One life of one process. Its work stops when it is killed, and waits while it is frozen. */
  final class Life {
    boolean alive = true;
    long frozenUntil;
    long isolatedUntil;
    private final Runnable crash;

    private Life(Runnable crash) {
      this.crash = crash;
    }

    boolean isIsolated() {
      return now < isolatedUntil;
    }

    void after(long millis, Runnable task) {
      World.this.after(
          millis,
          () -> {
            if (alive && now < frozenUntil) {
              after(frozenUntil - now, task);
            } else if (alive) {
              step(task);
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

    private void step(Runnable task) {
      running = this;
      try {
        task.run();
      } catch (Crash _) {
        crash.run();
      } finally {
        running = null;
      }
    }
  }

  final Random random;
  final Bug bug;

  /** The true time, which no process knows. Their steady clocks follow it. */
  long now = 1_000_000_000;

  boolean faulty = true;
  private final Queue<Due> agenda =
      new PriorityQueue<>(Comparator.comparingLong(Due::millis).thenComparingLong(Due::sequence));
  private long sequence;
  private Life running;

  World(long seed, Bug bug) {
    random = new Random(new SplittableRandom(seed).nextLong());
    this.bug = bug;
  }

  Life newLife(Runnable crash) {
    return new Life(crash);
  }

  /** Whether something goes wrong now, as it does once in so many times while there are faults. */
  boolean unlucky(int oneIn) {
    return faulty && random.nextInt(oneIn) == 0;
  }

  /** Stands at each effect of a process on the outside, so that it may die between any two. */
  void mayCrash() {
    if (running != null && unlucky(CRASH_IS_ONE_IN)) {
      throw new Crash();
    }
  }

  boolean isCallerIsolated() {
    return running != null && running.isIsolated();
  }

  /** By how much a clock is set forward or back: by seconds, or by up to a day. */
  long jump() {
    long most = random.nextBoolean() ? 20_000 : 86_400_000;
    return random.nextLong(-most, most);
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  void after(long millis, Runnable task) {
    agenda.add(new Due(now + millis, sequence++, task));
  }

  void runFor(long millis, Runnable afterEachStep) {
    long end = now + millis;
    while (!agenda.isEmpty() && agenda.peek().millis() <= end) {
      Due due = agenda.remove();
      now = due.millis();
      due.task().run();
      afterEachStep.run();
    }
    now = end;
  }
}
