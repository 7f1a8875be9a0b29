package dev.allot.benchmarks.engine;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.allot.engine.Engine;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.PriorityWeights;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** An engine with the default policy, on a fat tree of 16-core nodes with a fan-out of 32. */
final class EngineFixture {
  static final int CPUS = 16;
  private static final int FAN_OUT = 32;
  private static final long NOW = 1_000_000_000;

  final Engine engine =
      new Engine(
          new EngineSettings(60_000, 2_000_000, Comparator.naturalOrder()),
          Policy.plain(PriorityWeights.DEFAULT, Backfill.DEFAULT),
          List.of(),
          0);

  /** Only a part of the nodes, chosen at random, takes work. */
  EngineFixture(int nodeCount, double inService) {
    Random random = new Random(1);
    List<String> names =
        IntStream.range(0, nodeCount).mapToObj(number -> "n" + (1_000_000 + number)).toList();
    List<Topology.Switch> switches = new ArrayList<>();
    List<String> pods = new ArrayList<>();
    for (List<List<String>> pod : Lists.partition(Lists.partition(names, FAN_OUT), FAN_OUT)) {
      List<String> leaves = pod.stream().map(leaf -> "leaf-" + leaf.getFirst()).toList();
      pod.forEach(
          leaf -> switches.add(new Topology.Switch("leaf-" + leaf.getFirst(), leaf, List.of())));
      pods.add("pod" + pods.size());
      switches.add(new Topology.Switch(pods.getLast(), List.of(), leaves));
    }
    switches.add(new Topology.Switch("core", List.of(), pods));
    engine.apply(
        new Event.Inventory(
            names.stream()
                .map(
                    name ->
                        new Node(
                            name,
                            Resources.of(CPUS, 64_000),
                            List.of(),
                            Set.of(),
                            0,
                            random.nextDouble() < inService))
                .toList(),
            new Topology.Tree(switches)),
        NOW);
  }

  void submit(String owner, int nodes, int tasks, int minutes) {
    Request request =
        new Request(
            nodes,
            0,
            tasks,
            0,
            0,
            Request.Memory.UNSTATED,
            Request.Gpus.NONE,
            false,
            Resources.NONE,
            Constraints.NONE,
            Request.Cpus.BY_TASKS,
            Resources.NONE,
            false);
    JobSpec spec = JobSpec.of(owner, request).withLimitSeconds(60L * minutes);
    if (engine.apply(
            new Event.Submit(
                List.of(new Event.Submission(spec, false, Dependencies.NONE, null, false))),
            NOW)
        instanceof Outcome.Refused refused) {
      throw new IllegalStateException(refused.toString());
    }
  }

  Decisions decide() {
    return engine.decide(NOW);
  }

  /** Ends the one job that these decisions must have started. */
  void end(Decisions decisions) {
    Job job = ((Decisions.Put) Iterables.getOnlyElement(decisions.orders())).job();
    engine.apply(
        new Event.Report(
            job.id(), job.attempt(), null, new Event.End(NOW, Event.Cause.EXITED, 0, null, "")),
        NOW);
    engine.decide(NOW, false);
  }
}
