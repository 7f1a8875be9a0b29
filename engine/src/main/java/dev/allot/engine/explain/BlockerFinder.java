package dev.allot.engine.explain;

import dev.allot.engine.Snapshot;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.queue.QueueInspection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out what keeps a pending job from starting, with the amounts that it lacks and the jobs
 * that hold them.
 */
final class BlockerFinder {
  private static final int NAMED_HOLDERS = 10;

  private final Snapshot snapshot;
  private final Job job;
  private final Reason reason;
  private final QueueInspection inspection;
  private final List<Job> onNodes;
  private final Predicate<JobSpec> visible;

  BlockerFinder(
      Snapshot snapshot,
      Job job,
      QueueInspection inspection,
      List<Job> onNodes,
      Predicate<JobSpec> visible) {
    this.snapshot = snapshot;
    this.job = job;
    this.reason = snapshot.reason(job);
    this.inspection = inspection;
    this.onNodes = onNodes;
    this.visible = visible;
  }

  List<Blocker> find() {
    Blocker.Kind kind = kind();
    List<Blocker> found = new ArrayList<>();
    switch (kind) {
      case ROOM, PRIORITY -> {}
      case DEPENDENCY -> found.add(new Blocker(kind, reason.message(), null, List.of(), parents()));
      case LIMIT -> found.add(limit());
      case HOLD, BEGIN_TIME, NOT_ALLOWED, PAUSED, OUTAGE, RESERVATION ->
          found.add(Blocker.plain(kind, reason.message()));
    }
    if (job.isQueued() && !inspection.partitions().isEmpty()) {
      Shortfall lack = inspection.lack();
      if (lack != null && kind != Blocker.Kind.RESERVATION) {
        found.add(room(lack));
        inspection
            .reserved()
            .forEach(
                reservation ->
                    found.add(
                        Blocker.plain(
                            Blocker.Kind.RESERVATION,
                            "Reservation %s keeps it off some nodes before its time limit would end."
                                .formatted(reservation.name()))));
      }
      if (kind == Blocker.Kind.PRIORITY || kind == Blocker.Kind.ROOM) {
        Blocker others = others(lack == null);
        if (lack == null || (kind == Blocker.Kind.PRIORITY && !others.jobIds().isEmpty())) {
          found.addFirst(others);
        }
      }
    }
    return found;
  }

  private Blocker.Kind kind() {
    String word = reason.word();
    return switch (word) {
      case "JobHeldUser", "JobHeldAdmin" -> Blocker.Kind.HOLD;
      case "Dependency", "DependencyNeverSatisfied" -> Blocker.Kind.DEPENDENCY;
      case "BeginTime" -> Blocker.Kind.BEGIN_TIME;
      case "PartitionDown" -> Blocker.Kind.PAUSED;
      case "ReqNodeNotAvail" -> Blocker.Kind.OUTAGE;
      case String _ when inspection.partitions().isEmpty() -> Blocker.Kind.NOT_ALLOWED;
      case "Resources", "Licenses" -> Blocker.Kind.ROOM;
      case "Priority" -> Blocker.Kind.PRIORITY;
      default ->
          word.startsWith("ReqNodeNotAvail") || word.equals("Reservation")
              ? Blocker.Kind.RESERVATION
              : Blocker.Kind.LIMIT;
    };
  }

  private List<Long> parents() {
    return job.dependencies().terms().stream()
        .filter(Dependencies.Term::isOpen)
        .map(Dependencies.Term::jobId)
        .filter(id -> id > 0)
        .toList();
  }

  /** A job that has a planned start counts against a QOS's limit as if it ran. */
  private Blocker limit() {
    List<Job> running = onNodes.stream().filter(this::sharesLimit).toList();
    Stream<Long> planned =
        reason.word().startsWith("Assoc")
            ? Stream.empty()
            : planned().filter(this::sharesLimit).map(Job::id);
    return new Blocker(
        Blocker.Kind.LIMIT,
        reason.message(),
        null,
        holders(running, other -> other.presentRun().held().get(Resources.CPU)),
        Stream.concat(running.stream().map(Job::id), planned).toList());
  }

  private boolean sharesLimit(Job other) {
    JobSpec mine = job.spec();
    JobSpec theirs = other.spec();
    String word = reason.word();
    if (word.equals("JobArrayTaskLimit")) {
      return other.arrayId() == job.arrayId();
    } else if (!word.startsWith("Assoc")) {
      return theirs.qos().equals(mine.qos())
          && (word.endsWith("PerAccount")
              ? theirs.account().equals(mine.account())
              : theirs.owner().equals(mine.owner()));
    }
    Association limited = inspection.capped();
    Association payer = snapshot.accounts().payer(theirs.account(), theirs.owner());
    return limited != null
        && payer != null
        && (limited.parent() == null || payer.path().contains(limited));
  }

  private String outside(String licence) {
    Resources owned = snapshot.policy().licences();
    long withheld = Cluster.withheld(owned, snapshot.memory().seatsLeft()).get(licence);
    return withheld == 0
        ? ""
        : String.format(
            Locale.ROOT,
            " Of the site's %,d, %,d are in use outside the cluster, or not on offer from the licence server.",
            owned.get(licence),
            withheld);
  }

  private Blocker room(Shortfall lack) {
    Set<String> nodes = inspection.nodes().stream().map(Node::name).collect(Collectors.toSet());
    boolean licence = lack.what().startsWith(Shortfall.LICENCE);
    String resource =
        Set.of(Resources.MEMORY, Resources.BANDWIDTH, Resources.WAYS).contains(lack.what())
                || lack.what().startsWith(Resources.GPU)
            ? lack.what()
            : Resources.CPU;
    ToLongFunction<Job> held =
        licence
            ? other ->
                other
                    .spec()
                    .request()
                    .licences()
                    .get(lack.what().substring(Shortfall.LICENCE.length()))
            : other ->
                other.presentRun().parts().stream()
                    .filter(part -> nodes.contains(part.node()))
                    .mapToLong(part -> part.held().get(resource))
                    .sum();
    List<Job> holding =
        onNodes.stream()
            .filter(
                other ->
                    licence
                        ? held.applyAsLong(other) > 0
                        : other.presentRun().parts().stream()
                            .anyMatch(part -> nodes.contains(part.node())))
            .toList();
    String unit =
        licence
            ? "licences"
            : switch (resource) {
              case Resources.CPU -> "CPUs";
              case Resources.MEMORY -> "MiB";
              case Resources.BANDWIDTH -> "MB/s";
              case Resources.WAYS -> "ways";
              default -> "GPUs";
            };
    String rest =
        holding.isEmpty()
            ? ""
            : String.format(
                Locale.ROOT,
                " %s %,d %s%s.",
                count(holding.size(), "running job holds", "running jobs hold"),
                holding.stream().mapToLong(held).sum(),
                unit,
                licence
                    ? ""
                    : String.format(
                        Locale.ROOT,
                        " of the %,d on the nodes that it may use",
                        inspection.nodes().stream()
                            .mapToLong(node -> node.capacity().get(resource))
                            .sum()));
    rest += licence ? outside(lack.what().substring(Shortfall.LICENCE.length())) : "";
    return new Blocker(
        Blocker.Kind.ROOM,
        "It " + lack.describe() + "." + rest,
        lack,
        holders(holding, held),
        holding.stream().map(Job::id).toList());
  }

  /**
   * The waiting jobs that rank higher, and those for which something is kept whatever their rank.
   */
  private Blocker others(boolean fits) {
    List<Job> planned = planned().filter(this::competes).toList();
    List<String> sentences = new ArrayList<>();
    if (inspection.jobsAhead() > 0) {
      sentences.add(
          (snapshot.cutoff().lastKnown().isEmpty() && !inspection.crowded() ? "" : "At least ")
              + count(inspection.jobsAhead(), "waiting job ranks", "waiting jobs rank")
              + " higher, first job "
              + inspection.ahead().getFirst().label()
              + ".");
    }
    planned.stream()
        .min(Comparator.comparingLong(this::plannedStartOf))
        .ifPresent(
            first ->
                sentences.add(
                    "%s kept for job %s from %s."
                        .formatted(
                            fits
                                ? "There is room now, but not for its whole time limit: what it needs is"
                                : "Nodes are",
                            first.label(),
                            Reason.time(plannedStartOf(first)))));
    if (sentences.isEmpty()
        || (fits && planned.isEmpty())
        || reason.message().contains("over its target")) {
      sentences.add(reason.message());
    }
    Stream<Job> suspended =
        onNodes.stream().filter(other -> fits && other.state() == JobState.SUSPENDED);
    return new Blocker(
        Blocker.Kind.PRIORITY,
        String.join(" ", sentences),
        null,
        List.of(),
        Stream.of(planned.stream(), inspection.ahead().stream(), suspended)
            .flatMap(jobs -> jobs)
            .map(Job::id)
            .distinct()
            .toList());
  }

  private Stream<Job> planned() {
    return snapshot.waits().plannedStarts().keySet().stream()
        .filter(id -> id != job.id())
        .map(snapshot.jobs()::get)
        .filter(Objects::nonNull)
        .filter(Job::isQueued);
  }

  private long plannedStartOf(Job other) {
    return snapshot.waits().plannedStart(other).orElseThrow().startMillis();
  }

  private boolean competes(Job other) {
    Set<String> theirs =
        snapshot.waits().plannedStart(other).orElseThrow().parts().stream()
            .map(NodeAllocation::node)
            .collect(Collectors.toSet());
    Resources licences = other.spec().request().licences();
    return inspection.nodes().stream().anyMatch(node -> theirs.contains(node.name()))
        || job.spec().request().licences().names().stream()
            .anyMatch(name -> licences.get(name) > 0);
  }

  private List<Blocker.Holder> holders(List<Job> jobs, ToLongFunction<Job> held) {
    SortedMap<String, Blocker.Holder> byName = new TreeMap<>();
    for (Job other : jobs) {
      boolean named = visible.test(other.spec());
      Blocker.Holder one =
          new Blocker.Holder(
              named ? other.spec().account() : "",
              named ? other.spec().owner() : "",
              1,
              held.applyAsLong(other));
      if (one.amount() > 0) {
        byName.merge(
            one.account() + " " + one.user(),
            one,
            (sum, more) ->
                new Blocker.Holder(
                    sum.account(), sum.user(), sum.jobs() + 1, sum.amount() + more.amount()));
      }
    }
    return byName.values().stream()
        .sorted(Comparator.comparingLong(Blocker.Holder::amount).reversed())
        .limit(NAMED_HOLDERS)
        .toList();
  }

  private static String count(int count, String one, String many) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? one : many);
  }
}
