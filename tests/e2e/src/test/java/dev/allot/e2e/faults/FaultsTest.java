package dev.allot.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Scratch;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Real processes on a real network and database, under load, with one fault after another.
 *
 * <p>{@code -Dallot.faults=N} goes on to N faults, chosen by {@code -Dallot.seed}.
 */
@Tag("network")
class FaultsTest {
  private record Fault(String name, ThrowingCallable harm) {}

  @Test
  void noJobIsLostRunTwiceEndedEarlyOrChargedWrongly() throws Throwable {
    Random random = new Random(Integer.getInteger("allot.seed", 0));
    try (Site site = new Site(Scratch.folder("faults"))) {
      site.start();
      Load load = new Load(site, random.nextLong());
      Faults faults = new Faults(site, load);
      List<Fault> usual =
          List.of(
              new Fault("kill the leading scheduler", () -> faults.kill(site.schedulerLeader())),
              new Fault("kill the leading node service", () -> faults.kill(site.nodeLeader())),
              new Fault("kill an agent", () -> faults.kill(any(site.agents, random))),
              new Fault(
                  "freeze the leading scheduler", () -> faults.freeze(site.schedulerLeader())),
              new Fault("cut off the leading node service", () -> faults.cutOff(site.nodeLeader())),
              new Fault("kill the database", faults::killDatabase),
              new Fault("fill the database's disk", faults::fillDisk));
      List<Fault> further =
          List.of(
              new Fault(
                  "kill an accounting service", () -> faults.kill(any(site.accounting, random))),
              new Fault(
                  "cut off the leading scheduler", () -> faults.cutOff(site.schedulerLeader())),
              new Fault("freeze the leading node service", () -> faults.freeze(site.nodeLeader())),
              new Fault("freeze any service", () -> faults.freeze(any(site.services(), random))),
              new Fault("cut off any service", () -> faults.cutOff(any(site.services(), random))),
              new Fault("freeze an agent", () -> faults.freeze(any(site.agents, random))),
              new Fault("cut off an agent", () -> faults.cutOff(any(site.agents, random))),
              new Fault("restart the database", faults::restartDatabase),
              new Fault("cut off the database", faults::cutOffDatabase));
      List<Fault> plan = new ArrayList<>(usual);
      plan.add(new Fault("cut off all nodes", faults::cutOffAllNodes));
      plan.add(new Fault("upgrade each replica in turn", faults::upgrade));
      int wanted = Integer.getInteger("allot.faults", plan.size());
      List<Fault> bag = new ArrayList<>(further);
      bag.addAll(usual);
      while (plan.size() < wanted) {
        Collections.shuffle(bag, random);
        plan.addAll(bag);
      }

      load.start();
      try {
        load.awaitProgress();
        for (Fault fault : plan.subList(0, wanted)) {
          Files.writeString(
              site.folder.resolve("faults.log"),
              Instant.now() + " " + fault.name() + "\n",
              StandardOpenOption.CREATE,
              StandardOpenOption.APPEND);
          fault.harm().call();
          faults.awaitRecovery();
        }
      } finally {
        load.finish();
      }

      Audit.check(site, load);
      assertThat(load.told).hasSizeGreaterThan(wanted);
      System.out.printf("%d jobs went through %d faults%n", load.told.size(), wanted);
    }
  }

  private static Part any(List<Part> parts, Random random) {
    return parts.get(random.nextInt(parts.size()));
  }
}
