package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.cluster.Booking;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.cluster.Window;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.placement.Placer;
import dev.allot.engine.queue.eligibility.Eligibility;
import dev.allot.engine.queue.eligibility.EligiblePartition;
import dev.allot.engine.queue.planning.JobFitter;
import dev.allot.engine.queue.planning.ReservationCalendar;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;

/** What a pass leaves out to save time changes none of its choices. */
class ShortcutsTest {
  @Test
  void aJobGetsTheNodesThatAnOfferOfEveryNodeWouldGiveIt() {
    int placed = 0;
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      Cluster cluster = new Cluster(Comparator.naturalOrder());
      for (int number = 0; number < 12; number++) {
        Node plain =
            Scenario.node(
                "n" + number,
                4 << random.nextInt(2),
                random.nextInt(4) == 0 ? new String[] {"t4"} : new String[0]);
        cluster.putNode(
            new Node(
                plain.name(),
                plain.capacity(),
                plain.gpuTypes(),
                Set.of(),
                random.nextInt(5) == 0 ? 1 : 0,
                true));
      }
      Policy policy = new Site().policy(1);
      JobFitter fitter = new JobFitter(cluster, new ReservationCalendar(policy), 0);
      Eligibility eligibility = new Eligibility(policy, Accounts.NONE, cluster);
      for (int id = 1; id <= 40; id++) {
        JobSpec spec =
            Ask.job()
                .in("batch")
                .qos("normal")
                .tasks(1 + random.nextInt(random.nextInt(9) + 1))
                .memory(Request.Memory.Per.CPU, 500L << random.nextInt(3))
                .submission()
                .spec();
        EligiblePartition eligible = eligibility.options(spec).partitions().getFirst();
        long at = random.nextInt(4) == 0 ? 1 + random.nextInt(100) : 0;
        long length = 1L + random.nextInt(100);
        Window window = fitter.window(at, length);

        List<NodeAllocation> parts =
            fitter
                .fit(
                    Job.submitted(id, spec, Job.Hold.NONE, 0), spec.request(), eligible, at, length)
                .parts();

        assertThat(parts)
            .as("seed %d, job %d", seed, id)
            .isEqualTo(
                new Placer(
                        spec.request(),
                        eligible.bookedNodes(),
                        bookedNode -> bookedNode.free(window),
                        cluster.layout())
                    .place(at == 0));
        cluster.book(new Booking(window, parts, Resources.NONE));
        placed += parts.isEmpty() ? 0 : 1;
      }
    }
    assertThat(placed).isBetween(2000, 7000);
  }

  @Test
  void aSampleOfALargeClusterGivesNoJobMoreNodesOrHeavierOnes() {
    Random random = new Random(1);
    Cluster cluster = new Cluster(Comparator.naturalOrder());
    for (int number = 0; number < 1500; number++) {
      // The few nodes with much memory come last, and the light ones after the heavy.
      cluster.putNode(
          new Node(
              "n" + (10_000 + number),
              Resources.of(4, number < 1450 ? 4000 : 64_000),
              List.of(),
              Set.of(),
              number < 600 ? 1 : 0,
              true));
    }
    Policy policy = new Site().policy(1);
    JobFitter fitter = new JobFitter(cluster, new ReservationCalendar(policy), 0);
    Eligibility eligibility = new Eligibility(policy, Accounts.NONE, cluster);
    ToIntFunction<List<NodeAllocation>> heaviest =
        parts ->
            parts.stream()
                .mapToInt(part -> cluster.find(part.node()).orElseThrow().weight())
                .max()
                .orElse(-1);
    Set<Integer> outcomes = new HashSet<>();
    for (int id = 1; id <= 200; id++) {
      Ask ask = Ask.job().in("batch").qos("normal");
      switch (random.nextInt(5)) {
        case 3 -> ask.tasks(1 + random.nextInt(8)).memory(Request.Memory.Per.CPU, 4000);
        case 0 -> ask.tasks(1 + random.nextInt(4));
        case 1 -> ask.tasks(1 + random.nextInt(200));
        case 2 -> ask.tasks(1 + random.nextInt(300)).tasksPerNode(1);
        default -> ask.nodes(1 + random.nextInt(3)).memory(Request.Memory.Per.NODE, 32_000);
      }
      JobSpec spec = ask.submission().spec();
      EligiblePartition eligible = eligibility.options(spec).partitions().getFirst();
      Window window = fitter.window(0, 100);

      List<NodeAllocation> parts =
          fitter
              .fit(Job.submitted(id, spec, Job.Hold.NONE, 0), spec.request(), eligible, 0, 100)
              .parts();

      List<NodeAllocation> amongAll =
          new Placer(
                  spec.request(),
                  eligible.bookedNodes(),
                  bookedNode -> bookedNode.free(window),
                  cluster.layout())
              .place(true);
      assertThat(heaviest.applyAsInt(parts))
          .as("job %d", id)
          .isEqualTo(heaviest.applyAsInt(amongAll));
      assertThat(parts).as("job %d", id).hasSameSizeAs(amongAll);
      outcomes.add(heaviest.applyAsInt(parts));
      cluster.book(new Booking(window, parts, Resources.NONE));
    }
    assertThat(outcomes).containsExactlyInAnyOrder(-1, 0, 1);
  }

  @Test
  void aPassThatIsPutOffStaysDue() {
    Engine engine = engine();

    Decisions putOff = engine.decide(1000, false);

    assertThat(putOff.orders()).isEmpty();
    assertThat(putOff.wakeMillis()).isLessThanOrEqualTo(1000);
    assertThat(engine.decide(1001).orders()).hasSize(1);
  }

  @Test
  void chargesGoOnAfterTheClockIsSetBack() {
    Engine engine = engine();
    engine.decide(1_000_000);

    assertThat(engine.decide(5000).wakeMillis()).isEqualTo(5000 + Scenario.CHARGE_INTERVAL);
  }

  private static Engine engine() {
    Engine engine =
        new Engine(
            new EngineSettings(Scenario.CHARGE_INTERVAL, 10, Comparator.naturalOrder()),
            new Site().policy(1),
            List.of(),
            0);
    engine.apply(new Event.Inventory(List.of(Scenario.node("n1", 1)), Topology.FLAT), 0);
    engine.apply(new Event.Submit(List.of(Ask.job().submission())), 0);
    return engine;
  }
}
