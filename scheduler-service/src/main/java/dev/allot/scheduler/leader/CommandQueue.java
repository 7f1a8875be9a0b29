package dev.allot.scheduler.leader;

import dev.allot.scheduler.commit.Command;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The commands that are waiting for the writer. Each sender's commands keep their order, and those
 * from the services themselves always go first.
 *
 * <p>Each user gets a slice of time in every batch. A user who takes longer must then wait for
 * twice that time, but only if other users have been active lately. So a user who is alone has the
 * whole writer, and a user among others cannot keep them waiting.
 */
final class CommandQueue {
  /** The sender of what nodes report, and of the scheduler's own work. */
  static final String SYSTEM = "";

  private static final int COMMANDS_PER_BATCH = 5000;
  private static final int JOBS_PER_USER = 1000;

  /** From so many jobs in a batch, the time to store them counts as their sender's. */
  private static final int BULK = 100;

  private static final long SLICE_NANOS = Duration.ofMillis(20).toNanos();
  private static final long LATELY_NANOS = Duration.ofSeconds(5).toNanos();
  private static final int REST_PER_WORK = 2;

  private final LongSupplier nanos;
  private final SequencedMap<String, Deque<Command>> waiting = new LinkedHashMap<>();
  private final Map<String, Long> restingUntil = new HashMap<>();

  /** When each user last had a turn that stayed within the slice. */
  private final Map<String, Long> modestAt = new HashMap<>();

  CommandQueue(LongSupplier nanos) {
    this.nanos = nanos;
  }

  synchronized void post(String sender, Command command) {
    waiting.computeIfAbsent(sender, _ -> new ArrayDeque<>()).add(command);
    notifyAll();
  }

  /** Takes out all that wait. */
  synchronized List<Command> drain() {
    List<Command> all = waiting.values().stream().flatMap(Deque::stream).toList();
    waiting.clear();
    return all;
  }

  /** The next batch, which is empty if nothing's turn has come within the time. */
  synchronized Round gather(Duration longest) throws InterruptedException {
    long end = nanos.getAsLong() + longest.toNanos();
    while (true) {
      long now = nanos.getAsLong();
      restingUntil.values().removeIf(until -> until - now <= 0);
      Round round = new Round();
      round.add(SYSTEM, COMMANDS_PER_BATCH);
      for (String sender : List.copyOf(waiting.keySet())) {
        if (!sender.equals(SYSTEM)
            && !restingUntil.containsKey(sender)
            && round.commands.size() < 2 * COMMANDS_PER_BATCH) {
          round.add(sender, JOBS_PER_USER);
        }
      }
      if (!round.commands.isEmpty() || end - now <= 0) {
        return round;
      }
      long nap =
          restingUntil.values().stream()
              .mapToLong(until -> until - now)
              .reduce(end - now, Math::min);
      TimeUnit.NANOSECONDS.timedWait(this, nap);
    }
  }

  private static int jobs(Command command) {
    return command instanceof Command.Submit submit ? submit.jobs().size() : 1;
  }

  /** One sender's part of a batch. */
  private static final class Turn {
    private final List<Command> left = new ArrayList<>();
    private long spentNanos;
    private int jobs;
  }

  /** The commands offered to one batch. Only the writer's thread uses it. */
  final class Round {
    private final List<Command> commands = new ArrayList<>();
    private final List<String> senders = new ArrayList<>();
    private final Map<String, Turn> turns = new HashMap<>();
    private final long beganNanos = nanos.getAsLong();
    private @Nullable Turn running;
    private long sinceNanos;

    List<Command> commands() {
      return commands;
    }

    /**
     * Whether the command at an index is to be applied now. Asked just before that, and once more
     * after the last.
     */
    boolean takes(int index) {
      long now = nanos.getAsLong();
      if (running != null) {
        running.spentNanos += now - sinceNanos;
      }
      sinceNanos = now;
      running = null;
      if (index == commands.size()) {
        return false;
      }
      Turn turn = turns.computeIfAbsent(senders.get(index), _ -> new Turn());
      if (turn.spentNanos > SLICE_NANOS && !senders.get(index).equals(SYSTEM)) {
        turn.left.add(commands.get(index));
        return false;
      }
      turn.jobs += jobs(commands.get(index));
      running = turn;
      return true;
    }

    /** Puts back what was not taken, and settles who must rest. */
    void finish() {
      long now = nanos.getAsLong();
      long storing =
          now - beganNanos - turns.values().stream().mapToLong(turn -> turn.spentNanos).sum();
      int allJobs = turns.values().stream().mapToInt(turn -> turn.jobs).sum();
      turns.remove(SYSTEM);
      synchronized (CommandQueue.this) {
        modestAt.values().removeIf(at -> now - at > LATELY_NANOS);
        turns.forEach(
            (sender, turn) -> {
              turn.spentNanos += turn.jobs >= BULK ? storing * turn.jobs / allJobs : 0;
              if (turn.spentNanos <= SLICE_NANOS) {
                modestAt.put(sender, now);
              } else {
                modestAt.remove(sender);
              }
              turn.left
                  .reversed()
                  .forEach(
                      command ->
                          waiting
                              .computeIfAbsent(sender, _ -> new ArrayDeque<>())
                              .addFirst(command));
            });
        turns.forEach(
            (sender, turn) -> {
              if (turn.spentNanos > SLICE_NANOS && !modestAt.isEmpty()) {
                restingUntil.put(
                    sender, now + Math.min(REST_PER_WORK * turn.spentNanos, LATELY_NANOS));
              }
            });
      }
    }

    /** A sender who has more goes to the back. */
    private void add(String sender, int mostJobs) {
      Deque<Command> own = waiting.remove(sender);
      for (int jobs = 0; own != null && !own.isEmpty() && jobs < mostJobs; ) {
        jobs += jobs(own.element());
        commands.add(own.remove());
        senders.add(sender);
      }
      if (own != null && !own.isEmpty()) {
        waiting.put(sender, own);
      }
    }
  }
}
