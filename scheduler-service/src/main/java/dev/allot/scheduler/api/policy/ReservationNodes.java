package dev.allot.scheduler.api.policy;

import dev.allot.api.v1.NodeChoice;
import dev.allot.api.v1.Reservation;
import dev.allot.engine.Snapshot;
import dev.allot.engine.lifecycle.admission.ReservationChecks;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Resources;
import dev.allot.mapping.SlurmNotation;
import dev.allot.mapping.policy.GroupBook;
import dev.allot.mapping.policy.HostListBudget;
import dev.allot.mapping.policy.ReservationMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.slurm.values.FeatureSpec;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Chooses the nodes of a reservation that gives a count of nodes or CPUs. The nodes that it has
 * come first, and then those with the least on them.
 */
final class ReservationNodes {
  /** A node that suits, and how many of its CPUs the reservation could have. */
  private record Offer(
      String node, long cpus, boolean whole, boolean had, boolean inService, long busyCpus) {}

  private final Reservation given;
  private final NodeChoice choice;
  private final boolean isOver;
  private final List<Offer> offers = new ArrayList<>();

  ReservationNodes(Snapshot snapshot, Reservation given, long nowMillis) {
    this.given = given;
    this.choice = given.getChoice();
    dev.allot.engine.model.policy.Reservation wanted =
        ReservationMessages.read(
            given.toBuilder()
                .clearCpus()
                .setNodes(given.getNodes().isEmpty() ? "ALL" : given.getNodes())
                .build(),
            new HostListBudget(),
            new GroupBook(Map.of()));
    isOver = wanted.endingAfter(nowMillis).isEmpty();
    List<dev.allot.engine.model.policy.Reservation> others =
        snapshot.policy().reservations().stream()
            .filter(
                other ->
                    !other.name().equals(given.getName())
                        && !other.maintenance()
                        && other.meets(wanted, nowMillis))
            .toList();
    List<Job> onNodes = new ArrayList<>();
    snapshot
        .jobs()
        .visit(0, Long.MAX_VALUE, false, job -> !job.state().holdsNodes() || onNodes.add(job));
    Map<String, Long> busy = new HashMap<>();
    ReservationChecks.lastingInto(wanted, onNodes, nowMillis)
        .forEach(
            job ->
                job.presentRun()
                    .parts()
                    .forEach(
                        part ->
                            busy.merge(part.node(), part.held().get(Resources.CPU), Long::sum)));
    for (Node node : snapshot.nodes().stream().filter(suits(snapshot.policy())).toList()) {
      boolean had = !given.getNodes().isEmpty() && wanted.contains(node.name());
      long all = node.capacity().get(Resources.CPU);
      long busyCpus = busy.getOrDefault(node.name(), 0L);
      long taken =
          others.stream()
              .filter(other -> other.contains(node.name()))
              .mapToLong(other -> other.cpus().getOrDefault(node.name(), Integer.MAX_VALUE))
              .sum();
      // What it has already stays its own, whatever runs there.
      long own = had ? Math.min(all, given.getCpusOrDefault(node.name(), Integer.MAX_VALUE)) : 0;
      long cpus =
          Math.min(
              all - taken, Math.max(own, all - taken - (given.getIgnoreJobs() ? 0 : busyCpus)));
      if ((had || node.available()) && (choice.getCpus() > 0 ? cpus > 0 : cpus == all)) {
        offers.add(
            new Offer(
                node.name(),
                cpus,
                cpus == all,
                had,
                node.available() || choice.getKeepNodes(),
                had ? 0 : busyCpus));
      }
    }
    offers.sort(
        Comparator.comparing((Offer offer) -> !offer.inService)
            .thenComparing(offer -> !offer.had)
            .thenComparingLong(Offer::busyCpus));
  }

  /**
   * The reservation with its nodes. With no count, it has all that suit. Throws if there are too
   * few.
   */
  Reservation chosen() {
    Ranges.within("reservation.choice.nodes", choice.getNodes(), Integer.MAX_VALUE);
    Ranges.within("reservation.choice.cpus", choice.getCpus(), Integer.MAX_VALUE);
    if (choice.getNodes() > 0 && choice.getCpus() > 0) {
      throw ApiErrors.invalid("reservation.choice", "counts both nodes and CPUs. Keep one.");
    }
    return pick()
        .orElseThrow(
            () ->
                ApiErrors.precondition(
                    "Requested nodes are busy: only %d %s that suit are in service, and free of running jobs and other reservations at that time. Ask for fewer, begin later, or ignore running jobs with ignoreJobs or Flags=IGNORE_JOBS."
                        .formatted(
                            choice.getCpus() > 0
                                ? offers.stream().mapToLong(Offer::cpus).sum()
                                : offers.size(),
                            choice.getCpus() > 0 ? "CPUs" : "nodes")));
  }

  /** The same with its failed nodes replaced, as far as there are others. */
  Reservation replaced() {
    return isOver || choice.getNodes() + choice.getCpus() == 0 ? given : pick().orElse(given);
  }

  private Optional<Reservation> pick() {
    Reservation.Builder reservation = given.toBuilder().clearCpus();
    List<String> nodes = new ArrayList<>();
    long left =
        choice.getCpus() > 0
            ? choice.getCpus()
            : choice.getNodes() > 0 ? choice.getNodes() : Math.max(1, offers.size());
    for (Iterator<Offer> rest = offers.iterator(); left > 0 && rest.hasNext(); ) {
      Offer offer = rest.next();
      long cpus = Math.min(left, offer.cpus);
      nodes.add(offer.node);
      left -= choice.getCpus() > 0 ? cpus : 1;
      if (choice.getCpus() > 0 && (!offer.whole || cpus < offer.cpus)) {
        reservation.putCpus(offer.node, (int) cpus);
      }
    }
    nodes.sort(HostList.ORDER);
    return left > 0
        ? Optional.empty()
        : Optional.of(reservation.setNodes(HostList.compress(nodes)).build());
  }

  private Predicate<Node> suits(Policy policy) {
    Optional<Partition> partition =
        choice.getPartition().isEmpty()
            ? policy.partitions().stream()
                .filter(one -> one.isDefault() && choice.getAmong().isEmpty())
                .findFirst()
            : Optional.of(
                policy
                    .partition(choice.getPartition())
                    .orElseThrow(
                        () ->
                            ApiErrors.invalid(
                                "reservation.choice.partition",
                                "there is no partition "
                                    + ApiErrors.quote(choice.getPartition())
                                    + ".")));
    Set<String> among =
        choice.getAmong().isEmpty() || choice.getAmong().equalsIgnoreCase("ALL")
            ? null
            : Set.copyOf(
                SlurmNotation.read(
                    "reservation.choice.among", () -> HostList.expand(choice.getAmong())));
    FeatureSpec features =
        SlurmNotation.read(
            "reservation.choice.features", () -> FeatureSpec.parse(choice.getFeatures()));
    if (features.alike() || !features.counts().isEmpty()) {
      throw ApiErrors.invalid(
          "reservation.choice.features", "takes no brackets or counts. Name the nodes instead.");
    }
    return node ->
        partition.map(one -> one.contains(node.name(), node.backend())).orElse(true)
            && (among == null || among.contains(node.name()))
            && (features.anyOf().isEmpty()
                || features.anyOf().stream().anyMatch(node.features()::containsAll));
  }
}
