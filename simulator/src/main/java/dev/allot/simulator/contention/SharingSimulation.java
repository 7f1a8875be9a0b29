package dev.allot.simulator.contention;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.Engine;
import dev.allot.engine.cluster.topology.Layout;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Profile;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.replay.NamedPolicy;
import dev.allot.simulator.workload.ReplayException;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs jobs through the real engine, at speeds that change as their neighbours come and go. */
public final class SharingSimulation {
  /** Time 0 is put a day into the engine's, for which 0 means "not set". */
  private static final long ORIGIN_MILLIS = 86_400_000;

  private static final EngineSettings SETTINGS =
      new EngineSettings(Long.MAX_VALUE / 2, Integer.MAX_VALUE, HostList.ORDER);

  /** What became of a job. Times are in seconds. */
  public record Outcome(SyntheticJob work, double turnaround, double run, int nodes) {}

  private static final class Running {
    final long id;
    final SyntheticJob work;
    final List<NodeAllocation> parts;
    final double network;
    final long startMillis;
    final Map<String, Double> timeOn = new HashMap<>();
    double left;
    double time = 1;
    long sinceMillis;

    Running(
        long id, SyntheticJob work, List<NodeAllocation> parts, double network, long nowMillis) {
      this.id = id;
      this.work = work;
      this.parts = parts;
      this.network = network;
      this.startMillis = nowMillis;
      this.sinceMillis = nowMillis;
      this.left = work.seconds() / work.compactTime();
    }

    long endMillis() {
      return sinceMillis + (long) Math.ceil(left * time * 1000);
    }

    /** It goes at the pace of its slowest node. */
    void repace(long nowMillis) {
      left = Math.max(0, left - (double) (nowMillis - sinceMillis) / 1000 / time);
      sinceMillis = nowMillis;
      time = Collections.max(timeOn.values()) + network;
    }
  }

  private final Engine engine;
  private final Sharing sharing;
  private final Layout layout;
  private final int leafNodes;
  private final Map<Long, Running> running = new LinkedHashMap<>();
  private final Map<String, List<Running>> tenants = new HashMap<>();
  private final Set<String> changed = new LinkedHashSet<>();
  private final List<Outcome> outcomes = new ArrayList<>();

  private SharingSimulation(Machine machine, Sharing sharing) {
    this.sharing = sharing;
    Policy plain = NamedPolicy.DEFAULT.policy();
    engine = new Engine(SETTINGS, plain.withSharing(sharing), List.of(), 0);
    Resources capacity =
        Resources.of(NodeModel.CORES, 0)
            .plus(Resources.WAYS, NodeModel.WAYS)
            .plus(Resources.BANDWIDTH, Math.round(NodeModel.GB_PER_SECOND * 1000));
    List<String> names = machine.nodes().stream().map(Node::name).toList();
    layout = Layout.of(machine.topology(), names);
    leafNodes = names.size() / layout.switchesOver(names).getFirst();
    engine.apply(
        new Event.Inventory(
            names.stream()
                .map(name -> new Node(name, capacity, List.of(), Set.of(), 0, true))
                .toList(),
            machine.topology()),
        ORIGIN_MILLIS);
  }

  /**
   * The jobs are in the order of their submission, and the machine is a tree of two levels. No job
   * is ended at its limit.
   */
  public static List<Outcome> run(
      List<SyntheticJob> jobs,
      Function<SyntheticJob, Profile> profiles,
      Machine machine,
      Sharing sharing) {
    SharingSimulation trial = new SharingSimulation(machine, sharing);
    long wake = Decisions.NEVER;
    for (int next = 0; trial.outcomes.size() < jobs.size(); ) {
      long now =
          Math.min(
              wake,
              trial.running.values().stream()
                  .mapToLong(Running::endMillis)
                  .min()
                  .orElse(Long.MAX_VALUE));
      now = Math.min(now, next < jobs.size() ? millis(jobs.get(next)) : Long.MAX_VALUE);
      trial.endAt(now);
      for (; next < jobs.size() && millis(jobs.get(next)) == now; next++) {
        trial.submit(jobs.get(next), profiles.apply(jobs.get(next)));
      }
      wake = trial.decide(jobs, now);
      trial.repace(now);
    }
    return trial.outcomes;
  }

  private void submit(SyntheticJob work, Profile profile) {
    JobSpec spec =
        JobSpec.of(work.owner(), work.request())
            .withLimitSeconds(work.limit())
            .withProfile(profile);
    if (engine.apply(new Event.Submit(List.of(new Event.Submission(spec, false))), millis(work))
        instanceof dev.allot.engine.events.Outcome.Refused refused) {
      throw new ReplayException(refused.message());
    }
  }

  private long decide(List<SyntheticJob> jobs, long now) {
    Decisions decisions = engine.decide(now);
    for (Decisions.Order order : decisions.orders()) {
      if (order instanceof Decisions.Put(Job job)) {
        SyntheticJob work = jobs.get((int) job.id() - 1);
        List<NodeAllocation> parts = job.presentRun().parts();
        boolean crossesNeedlessly =
            work.compactNodes() <= leafNodes
                && layout.switchesOver(parts.stream().map(NodeAllocation::node).toList()).getFirst()
                    > 1;
        Running started =
            new Running(
                job.id(),
                work,
                parts,
                work.communication(parts.size(), crossesNeedlessly ? 1 : 0),
                now);
        running.put(job.id(), started);
        parts.forEach(part -> tenantsOf(part).add(started));
      }
    }
    return decisions.wakeMillis();
  }

  private void endAt(long now) {
    for (Running ended : running.values().stream().filter(one -> one.endMillis() <= now).toList()) {
      running.remove(ended.id);
      ended.parts.forEach(part -> tenantsOf(part).remove(ended));
      engine.apply(
          new Event.Report(ended.id, 1, null, new Event.End(now, Event.Cause.EXITED, 0, null, "")),
          now);
      outcomes.add(
          new Outcome(
              ended.work,
              (double) (now - millis(ended.work)) / 1000,
              (double) (now - ended.startMillis) / 1000,
              ended.parts.size()));
    }
  }

  private List<Running> tenantsOf(NodeAllocation part) {
    changed.add(part.node());
    return tenants.computeIfAbsent(part.node(), _ -> new ArrayList<>());
  }

  /**
   * Under Spread-n-Share each job has the ways that it booked, and an even part of those that
   * nobody did.
   */
  private void repace(long now) {
    Set<Running> affected = new LinkedHashSet<>();
    for (String node : changed) {
      List<Running> there = requireNonNull(tenants.get(node));
      List<NodeAllocation> parts =
          there.stream()
              .map(
                  one ->
                      one.parts.stream()
                          .filter(part -> part.node().equals(node))
                          .findFirst()
                          .orElseThrow())
              .toList();
      double spare =
          (double)
                  (NodeModel.WAYS
                      - parts.stream().mapToLong(part -> part.held().get(Resources.WAYS)).sum())
              / there.size();
      List<NodeModel.Pace> paces =
          NodeModel.paces(
              IntStream.range(0, there.size())
                  .mapToObj(
                      i ->
                          new NodeModel.Tenant(
                              there.get(i).work.program(),
                              parts.get(i).tasks() * there.get(i).work.request().cpusForEachTask(),
                              sharing.spreads()
                                  ? (double) parts.get(i).held().get(Resources.WAYS) + spare
                                  : 0))
                  .toList());
      IntStream.range(0, there.size())
          .forEach(i -> there.get(i).timeOn.put(node, paces.get(i).time()));
      affected.addAll(there);
    }
    affected.forEach(one -> one.repace(now));
    changed.clear();
  }

  private static long millis(SyntheticJob work) {
    return ORIGIN_MILLIS + work.submit() * 1000;
  }
}
