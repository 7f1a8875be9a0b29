package dev.allot.benchmarks.ledger;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Ranking;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Generates charges as if 1,000 jobs always ran, each for 1 to 12 hours, for 300 users. */
final class SyntheticRuns {
  static final int RUNNING = 1000;
  static final long MINUTE = 60_000;
  private static final int USERS = 300;

  private static final class Slot {
    final Charge.Builder charge = Charge.newBuilder();
    int minutesLeft;
  }

  private final Random random = new Random(1);
  private final List<Slot> slots = Stream.generate(Slot::new).limit(RUNNING).toList();
  private long nowMillis = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();
  private long jobs;

  long jobs() {
    return jobs;
  }

  /** What the scheduler sends in so many minutes: a charge for each job and minute. */
  List<Charge> next(int minutes) {
    List<Charge> charges = new ArrayList<>();
    for (int i = 0; i < minutes; i++) {
      for (Slot slot : slots) {
        if (slot.minutesLeft == 0) {
          begin(slot);
        }
        slot.minutesLeft--;
        charges.add(
            slot.charge
                .setInterval(slot.charge.getInterval() + 1)
                .setFromTime(Timestamps.fromMillis(nowMillis))
                .setToTime(Timestamps.fromMillis(nowMillis + MINUTE))
                .build());
      }
      nowMillis += MINUTE;
    }
    return charges;
  }

  private void begin(Slot slot) {
    int user = random.nextInt(USERS);
    int cpus = 1 << random.nextInt(7);
    slot.minutesLeft = random.nextInt(60, 12 * 60 + 1);
    slot.charge
        .clear()
        .setRun(RunId.newBuilder().setJob(++jobs).setAttempt(1))
        .setUser("user" + user)
        .setAccount("rrg-group" + user / 3)
        .setPartition("batch")
        .setQos("normal")
        .setHeld(Quantities.newBuilder().setCpus(cpus).setMemoryMib(cpus * 4096L))
        .setRanking(Ranking.RANKING_CPU)
        .setEquivalents(cpus)
        .setUsageFactor(1);
  }
}
