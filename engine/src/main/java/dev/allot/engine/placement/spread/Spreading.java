package dev.allot.engine.placement.spread;

import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Profile;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Describes how Spread-n-Share placed a run, for its owner to read. */
public record Spreading(
    Profile profile, Profile.Scale scale, Resources onEachNode, double tolerance) {
  /**
   * Empty unless the run is in one of the shapes that its partition would choose among. A job may
   * be on as many nodes as some other scale merely because it needs them.
   *
   * @param nodes the cluster's; empty while they are not known
   */
  public static Optional<Spreading> of(Policy policy, List<Node> nodes, JobSpec spec, Run run) {
    Profile profile = spec.profile();
    Partition partition = profile == null ? null : policy.partition(run.partition()).orElse(null);
    if (profile == null || partition == null || !partition.sharing().spreads()) {
      return Optional.empty();
    }
    double tolerance = partition.sharing().tolerance();
    List<SpreadOption> shapes = SpreadOption.of(spec, tolerance);
    List<NodeAllocation> parts = run.parts();
    if (shapes.stream().noneMatch(shape -> shape.nodes() == parts.size())
        || !(nodes.isEmpty() || holds(partition, nodes, profile, shapes.getFirst()))) {
      return Optional.empty();
    }
    return profile
        .on(parts.size())
        .map(scale -> new Spreading(profile, scale, parts.getFirst().held(), tolerance));
  }

  private static boolean holds(
      Partition partition, List<Node> nodes, Profile profile, SpreadOption compact) {
    long cpus = (long) Math.ceilDiv(profile.tasks(), compact.nodes()) * profile.cpusPerTask();
    return nodes.stream()
        .anyMatch(
            node ->
                node.capacity().get(Resources.CPU) >= cpus
                    && partition.contains(node.name(), node.backend()));
  }

  /**
   * Its expected time over that on whole, compact nodes. Where nodes do not count ways, cache is
   * left out.
   */
  public double timeRatio() {
    long ways = onEachNode.get(Resources.WAYS);
    return profile.timeRatio(scale, ways == 0 ? Integer.MAX_VALUE : (int) ways);
  }

  /**
   * What it would hold compactly: memory that is asked for each node is not paid for on the further
   * ones.
   */
  public Resources chargeable(Request request, Resources held) {
    long memory = held.get(Resources.MEMORY);
    boolean byNode =
        request.memory().per() == Request.Memory.Per.NODE || request.memory().mib() == 0;
    return byNode
        ? held.plus(Resources.MEMORY, memory * compactNodes() / scale.nodes() - memory)
        : held;
  }

  /**
   * A job that is expected to take longer for being spread pays that much less for each second.
   * Owners write their profiles, so no more is believed than the tolerance allows.
   */
  public double discount() {
    return scale.scale() == 1
        ? 1
        : 1 / Math.clamp(timeRatio(), 1, SpreadOption.mostTimeRatio(tolerance));
  }

  public String describe() {
    double ratio = timeRatio();
    String time =
        String.format(
            Locale.ROOT, "%.0f%% of its time on %s to itself", 100 * ratio, nodes(compactNodes()));
    String place =
        scale.scale() == 1
            ? "Its profile keeps it on %s, where it is expected to take %s."
                .formatted(nodes(scale.nodes()), time)
            : "It is spread over %s, %s: by its profile it should take %s."
                .formatted(
                    nodes(scale.nodes()),
                    ratio < 1
                        ? "where its tasks compete less for memory bandwidth and cache"
                        : "as no fewer had room",
                    time);
    List<String> booked = new ArrayList<>();
    if (onEachNode.get(Resources.BANDWIDTH) > 0) {
      booked.add(
          String.format(
              Locale.ROOT,
              "%.1f GB/s of memory bandwidth",
              (double) onEachNode.get(Resources.BANDWIDTH) / 1000));
    }
    if (onEachNode.get(Resources.WAYS) > 0) {
      booked.add(onEachNode.get(Resources.WAYS) + " of the cache's ways");
    }
    return place
        + (booked.isEmpty()
            ? ""
            : " On each node it has "
                + String.join(" and ", booked)
                + ", and other jobs may use the rest.");
  }

  private int compactNodes() {
    return profile.compact().orElseThrow().nodes();
  }

  private static String nodes(int count) {
    return count + (count == 1 ? " node" : " nodes");
  }
}
