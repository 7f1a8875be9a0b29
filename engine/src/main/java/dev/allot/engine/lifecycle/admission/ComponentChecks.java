package dev.allot.engine.lifecycle.admission;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.events.RefusedException;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.Backend;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.placement.JointPlacement;
import dev.allot.engine.placement.spread.SharingPlacer;
import dev.allot.engine.queue.eligibility.ComponentChoices;
import dev.allot.engine.queue.eligibility.Eligibility;
import dev.allot.engine.queue.eligibility.Obstacle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Refuses a heterogeneous job whose components could each start, but never together. */
record ComponentChecks(Eligibility eligibility, Cluster cluster) {
  /** What holds of each component, whether it is submitted or updated. */
  void checkOne(JobSpec spec) {
    if (spec.requeue() != JobSpec.Requeue.NEVER) {
      throw RefusedException.invalid(
          "requeue", "a heterogeneous job is never requeued. Leave that out.");
    }
    if (spec.timing().minSeconds() > 0) {
      throw RefusedException.invalid(
          "minTime", "the limits of a heterogeneous job are never cut. Leave that out.");
    }
    for (String name : spec.partitions()) {
      eligibility
          .policy()
          .partition(name)
          .flatMap(
              partition ->
                  partition.backendWithout(Backend.Capability.COMPONENTS, cluster.backends()))
          .ifPresent(
              backend -> {
                throw RefusedException.invalid(
                    "partition",
                    "in partition %s, %s. Use another."
                        .formatted(name, backend.lacking(Backend.Capability.COMPONENTS)));
              });
    }
  }

  /** While a node is away, nothing can be said of an idle cluster, and the job is let in. */
  void checkTogether(List<JobSpec> specs) {
    Optional<Obstacle> limit = eligibility.overLimitTogether(specs);
    if (limit.isPresent()) {
      throw RefusedException.invalid(
          limit.get().field(),
          "each component counts as a job, and they all run at once. "
              + limit.get().reason().message());
    }
    ComponentChoices choices =
        new ComponentChoices(
            specs, specs.stream().map(spec -> eligibility.options(spec).partitions()).toList());
    if (choices.partitions().stream().anyMatch(List::isEmpty)
        || cluster.nodes().stream().anyMatch(node -> !node.available())) {
      return;
    }
    Map<String, Resources> taken = new HashMap<>();
    JointPlacement<List<NodeAllocation>> joint =
        JointPlacement.of(
            choices.order(),
            new JointPlacement.Trial<>() {
              @Override
              public Optional<List<NodeAllocation>> take(int component) {
                Optional<List<NodeAllocation>> place =
                    choices.partitions().get(component).stream()
                        .map(
                            eligible ->
                                new SharingPlacer(
                                        eligible.partition().sharing(),
                                        eligible.bookedNodes(),
                                        node ->
                                            node.capacity()
                                                .minus(
                                                    taken.getOrDefault(
                                                        node.node().name(), Resources.NONE)),
                                        cluster.layout())
                                    .place(specs.get(component).request(), eligible.shapes(), false)
                                    .parts())
                        .filter(parts -> !parts.isEmpty())
                        .findFirst();
                place.ifPresent(
                    parts ->
                        parts.forEach(
                            part -> taken.merge(part.node(), part.held(), Resources::plus)));
                return place;
              }

              @Override
              public void giveBack(int component, List<NodeAllocation> parts) {
                parts.forEach(part -> taken.merge(part.node(), part.held(), Resources::minus));
              }
            });
    if (!joint.found()) {
      throw RefusedException.invalid(
          "resources",
          "even an idle cluster has no room for component %d beside the others. Ask for less."
              .formatted(joint.lacking()));
    }
  }
}
