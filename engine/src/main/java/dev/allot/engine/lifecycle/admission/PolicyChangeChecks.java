package dev.allot.engine.lifecycle.admission;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.RefusedException;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Backend;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Refuses a new policy that removes something which jobs still use, or that asks a partition's
 * backend for what it cannot do.
 */
public final class PolicyChangeChecks {
  private PolicyChangeChecks() {}

  public static void check(
      Policy old,
      Policy next,
      JobTable active,
      List<Job> onNodes,
      Cluster cluster,
      long nowMillis) {
    List<Backend> backends = cluster.backends();
    if (next.version() != old.version() + 1) {
      throw new RefusedException(
          Outcome.Kind.STALE,
          "The policy has changed since it was read. Read it again, and repeat the change.");
    }
    checkUnused(
        "Partition",
        old,
        next,
        policy -> policy.partitions().stream().map(Partition::name),
        JobSpec::partitions,
        active);
    checkUnused(
        "Partition",
        old,
        next,
        policy ->
            policy.partitions().stream()
                .filter(one -> one.containers() != null)
                .map(Partition::name),
        JobSpec::partitions,
        active);
    for (Partition partition : next.partitions()) {
      if (old.partition(partition.name()).filter(partition::equals).isEmpty()) {
        checkCapabilities(partition, backends);
      }
    }
    checkUnused(
        "QOS",
        old,
        next,
        policy -> policy.qos().stream().map(Qos::name),
        spec -> List.of(spec.qos()),
        active);
    checkUnused(
        "Reservation",
        old,
        next,
        policy -> policy.reservations().stream().map(Reservation::name),
        spec -> List.of(spec.reservation()),
        active);
    for (Reservation reservation : next.reservations()) {
      ReservationChecks.check(
          old.reservation(reservation.name()),
          reservation,
          onNodes,
          cluster,
          next.licences(),
          nowMillis);
    }
  }

  private static void checkCapabilities(Partition partition, List<Backend> backends) {
    if (partition.rank().preemption() == Rank.Preemption.SUSPEND) {
      require(
          partition,
          Backend.Capability.SUSPENSION,
          backends,
          "rank.preemption",
          "Use requeue or cancel.");
    }
    if (partition.sizing().oversubscribes()
        && (partition.containers() != null || !partition.backendName().isEmpty())) {
      throw RefusedException.invalid(
          "partition.jobsPerCpu", "works only on nodes with agents. Leave it out.");
    }
    if (partition.sharing().spreads()) {
      require(
          partition, Backend.Capability.SPREADING, backends, "placement", "Use another placement.");
    }
  }

  private static void require(
      Partition partition,
      Backend.Capability needed,
      List<Backend> backends,
      String field,
      String fix) {
    Optional<Backend> unable = partition.backendWithout(needed, backends);
    if (unable.isPresent()) {
      throw RefusedException.invalid(
          "partition." + field, unable.get().lacking(needed) + ". " + fix);
    }
  }

  private static void checkUnused(
      String kind,
      Policy old,
      Policy next,
      Function<Policy, Stream<String>> names,
      Function<JobSpec, List<String>> used,
      JobTable active) {
    Set<String> gone = names.apply(old).collect(Collectors.toCollection(HashSet::new));
    names.apply(next).forEach(gone::remove);
    if (gone.isEmpty()) {
      return;
    }
    active.visit(
        0,
        Long.MAX_VALUE,
        false,
        job -> {
          for (String name : used.apply(job.spec())) {
            if (gone.contains(name)) {
              throw new RefusedException(
                  Outcome.Kind.WRONG_STATE,
                  "%s %s still has job %s. Move or cancel its jobs first."
                      .formatted(kind, name, job.label()));
            }
          }
          return true;
        });
  }
}
