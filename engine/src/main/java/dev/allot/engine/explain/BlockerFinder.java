package dev.allot.engine.explain;

import dev.allot.engine.Snapshot;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.explain.estimates.QueueForecast;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.placement.Shortfall;
import dev.allot.engine.queue.JobsAhead;
import dev.allot.engine.queue.Precedence;
import dev.allot.engine.queue.QueueInspection;
import dev.allot.engine.queue.WaitReasons;
import dev.allot.engine.queue.eligibility.JobLimits;
import dev.allot.engine.queue.eligibility.Limit;
import dev.allot.engine.queue.eligibility.LimitCounts;
import dev.allot.engine.queue.eligibility.Obstacle;
import dev.allot.engine.queue.planning.ObstructionFinder;
import dev.allot.engine.queue.planning.ReservationCalendar;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out what keeps a pending job from starting, with the amounts that it lacks and the jobs
 * that hold them.
 */
final class BlockerFinder {
  private static final int NAMED_HOLDERS = 10;
  private static final int NAMED_CAUSES = 3;

  private final Snapshot snapshot;
  private final Job job;
  private final Reason reason;
  private final QueueInspection inspection;
  private final QueueForecast forecast;
  private final List<Job> onNodes;
  private final Predicate<JobSpec> visible;

  BlockerFinder(
      Snapshot snapshot,
      Job job,
      QueueInspection inspection,
      QueueForecast forecast,
      List<Job> onNodes,
      Predicate<JobSpec> visible) {
    this.snapshot = snapshot;
    this.job = job;
    this.reason = snapshot.reason(job);
    this.inspection = inspection;
    this.forecast = forecast;
    this.onNodes = onNodes;
    this.visible = visible;
  }

  List<Blocker> find() {
    Blocker.Kind kind = kind();
    List<Blocker> found = new ArrayList<>();
    switch (kind) {
      case ROOM, PRIORITY -> {}
      case DEPENDENCY -> found.add(Blocker.by(kind, reason.message(), parents()));
      case LIMIT -> found.add(limit());
      // Since the last pass, one more reservation may have come within its time limit.
      case RESERVATION ->
          found.addAll(
              reservations().isEmpty()
                  ? List.of(Blocker.plain(kind, reason.message()))
                  : reservations());
      case HOLD, BEGIN_TIME, BUDGET, DECAYING_BUDGET, NOT_ALLOWED, PAUSED, OUTAGE ->
          found.add(Blocker.plain(kind, reason.message()));
    }
    if (!job.isQueued() || inspection.partitions().isEmpty()) {
      return found;
    }
    // What is looked at below is the leader alone, whose room says nothing of the others'.
    boolean isJoint = job.spec().component().exists();
    if (isJoint && (kind == Blocker.Kind.PRIORITY || kind == Blocker.Kind.ROOM)) {
      found.add(Blocker.plain(kind, reason.message()));
    }
    found.addAll(rooms());
    if (kind == Blocker.Kind.PRIORITY || kind == Blocker.Kind.ROOM) {
      Blocker others =
          others(
              !isJoint
                  && inspection.partitions().stream().anyMatch(QueueInspection.Standing::hasRoom));
      if (found.isEmpty() || (kind == Blocker.Kind.PRIORITY && !others.jobs().isEmpty())) {
        found.addFirst(others);
      } else if (inspection.ahead().count() > 0) {
        found.add(others);
      }
    }
    if (kind != Blocker.Kind.RESERVATION) {
      found.addAll(reservations());
    }
    lastReservation(found).ifPresent(found::add);
    inspection.closed().forEach(why -> found.add(Blocker.plain(ofClosed(why), why.message())));
    return found;
  }

  private static Blocker.Kind ofClosed(Reason why) {
    return switch (why.word()) {
      case "PartitionDown" -> Blocker.Kind.PAUSED;
      case "ReqNodeNotAvail" -> Blocker.Kind.OUTAGE;
      default -> Blocker.Kind.NOT_ALLOWED;
    };
  }

  private String in(QueueInspection.Standing standing, String message) {
    return job.spec().partitions().size() == 1
        ? message
        : new Reason("", message).in(standing.partition()).message();
  }

  private List<Blocker> reservations() {
    return inspection.partitions().stream()
        .flatMap(
            standing ->
                Stream.ofNullable(standing.reserved())
                    .map(
                        why ->
                            Blocker.plain(Blocker.Kind.RESERVATION, in(standing, why.message()))))
        .toList();
  }

  /** What it lacks in each partition. A licence is the same in all. */
  private List<Blocker> rooms() {
    return inspection.partitions().stream()
        .flatMap(standing -> Stream.ofNullable(standing.lack()).map(lack -> room(standing, lack)))
        .distinct()
        .toList();
  }

  /** One that is not in its way yet, but will be by the time that there is room. */
  private Optional<Blocker> lastReservation(List<Blocker> found) {
    WaitReasons.Start start = forecast.startOf(job).orElse(null);
    if (start == null
        || forecast.isAtEarliest(job)
        || found.stream().anyMatch(one -> one.kind() == Blocker.Kind.RESERVATION)) {
      return Optional.empty();
    }
    long before = start.startMillis() - 1;
    return new ReservationCalendar(snapshot.policy())
        .inTheWay(job.spec(), before, before + 1).stream()
            .filter(one -> one.edgeAfter(before) == start.startMillis())
            .filter(one -> start.parts().stream().anyMatch(part -> one.contains(part.node())))
            .findFirst()
            .map(
                one ->
                    Blocker.plain(
                        Blocker.Kind.RESERVATION,
                        "Its planned start is at the end of a reservation %s."
                            .formatted(ObstructionFinder.describe(one, before))));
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

  private List<Blocker.Named> parents() {
    return job.dependencies().terms().stream()
        .filter(term -> term.isOpen() && term.jobId() > 0)
        .map(
            term -> {
              Job parent = term.index() == IndexSet.NONE ? snapshot.jobs().get(term.jobId()) : null;
              return parent == null
                  ? new Blocker.Named(term.jobId(), term.parent())
                  : Blocker.Named.of(parent);
            })
        .toList();
  }

  /** A job that has a planned start counts against a QOS's limit as if it ran. */
  private Blocker limit() {
    Obstacle obstacle =
        inspection.partitions().stream()
            .map(QueueInspection.Standing::limit)
            .filter(one -> one != null && one.word().equals(reason.word()))
            .findFirst()
            .orElse(null);
    Limit limit = obstacle != null ? obstacle.limit() : limitByWord();
    if (obstacle != null && limit != null && obstacle.spent()) {
      return Blocker.plain(
          limit.decays() ? Blocker.Kind.DECAYING_BUDGET : Blocker.Kind.BUDGET, reason.message());
    }
    String resource =
        Optional.ofNullable(limit)
            .map(Limit::resource)
            .filter(name -> name.equals(Resources.MEMORY) || name.startsWith(Resources.GPU))
            .orElse(Resources.CPU);
    ToLongFunction<Job> held = other -> other.presentRun().held().get(resource);
    List<Job> running =
        onNodes.stream()
            .filter(other -> sharesLimit(other, limit))
            .filter(other -> resource.equals(Resources.CPU) || held.applyAsLong(other) > 0)
            .toList();
    Stream<Job> planned =
        limit == null || !limit.holder().isQos() || limit.kind().isOfTime()
            ? Stream.empty()
            : planned().filter(other -> sharesLimit(other, limit));
    return new Blocker(
        Blocker.Kind.LIMIT,
        reason.message(),
        null,
        resource,
        holders(running, held),
        Stream.concat(running.stream(), planned).map(Blocker.Named::of).toList());
  }

  /** A limit that only planned starts fill is known by the word that the pass gave it. */
  private @Nullable Limit limitByWord() {
    return job.spec().partitions().stream()
        .flatMap(
            name ->
                JobLimits.of(snapshot.policy(), snapshot.accounts(), job.spec(), name)
                    .all()
                    .stream())
        .filter(limit -> limit.word().equals(reason.word()))
        .findFirst()
        .orElse(null);
  }

  private boolean sharesLimit(Job other, @Nullable Limit limit) {
    if (limit == null) {
      return reason.word().equals("JobArrayTaskLimit") && other.arrayId() == job.arrayId();
    }
    List<String> partitions =
        other.run() == null ? other.spec().partitions() : List.of(other.presentRun().partition());
    return LimitCounts.holders(snapshot.policy(), snapshot.accounts(), other.spec(), partitions)
        .contains(limit.holder());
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

  private Blocker room(QueueInspection.Standing standing, Shortfall lack) {
    Set<String> nodes = standing.nodes().stream().map(Node::name).collect(Collectors.toSet());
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
                        standing.nodes().stream()
                            .mapToLong(node -> node.capacity().get(resource))
                            .sum()));
    String message = "It " + lack.describe() + "." + rest;
    return new Blocker(
        Blocker.Kind.ROOM,
        licence
            ? message + outside(lack.what().substring(Shortfall.LICENCE.length()))
            : in(standing, message + reserved(standing)),
        lack,
        lack.what(),
        holders(holding, held),
        holding.stream().map(Blocker.Named::of).toList());
  }

  /** Idle nodes that are reserved do not count as available, which would otherwise puzzle. */
  private static String reserved(QueueInspection.Standing standing) {
    long nodes =
        standing.nodes().stream()
            .filter(
                node -> standing.reservations().stream().anyMatch(one -> one.contains(node.name())))
            .count();
    return nodes == 0
        ? ""
        : " %s reserved before its time limit would end."
            .formatted(count((int) nodes, "of its nodes is", "of its nodes are"));
  }

  /**
   * The waiting jobs that rank higher, and those for which something is kept whatever their rank.
   */
  private Blocker others(boolean fits) {
    Set<String> nodes = inspection.nodes().stream().map(Node::name).collect(Collectors.toSet());
    List<Job> planned = planned().filter(other -> competes(other, nodes)).toList();
    List<String> sentences = new ArrayList<>(ranking());
    planned.stream()
        .min(Comparator.comparingLong(this::keptFrom))
        .ifPresent(
            first ->
                sentences.add(
                    "%s kept for job %s%s."
                        .formatted(
                            fits
                                ? "There is room now, but not for its whole time limit: what it needs is"
                                : "Nodes are",
                            first.label(),
                            forecast
                                .startOf(first)
                                .filter(_ -> !forecast.isAtEarliest(first))
                                .map(
                                    start ->
                                        ", which is planned to start at "
                                            + Reason.time(start.startMillis()))
                                .orElse(""))));
    List<Job> suspended =
        onNodes.stream().filter(other -> fits && other.state() == JobState.SUSPENDED).toList();
    if (planned.isEmpty() && !suspended.isEmpty()) {
      sentences.add("CPUs are kept for suspended jobs, which go on first.");
    } else if (sentences.isEmpty() || (fits && planned.isEmpty())) {
      sentences.add(reason.message());
    }
    return Blocker.by(
        Blocker.Kind.PRIORITY,
        String.join(" ", sentences),
        Stream.of(
                planned.stream(),
                inspection.ahead().firsts().stream().map(Precedence::job),
                suspended.stream())
            .flatMap(jobs -> jobs)
            .map(Blocker.Named::of)
            .distinct()
            .toList());
  }

  /** How many jobs come first, and one of them for each cause. */
  private List<String> ranking() {
    JobsAhead ahead = inspection.ahead();
    List<String> sentences = new ArrayList<>();
    if (ahead.count() > 0) {
      sentences.add(
          (snapshot.cutoff().lastKnown().isEmpty() && !ahead.crowded() ? "" : "At least ")
              + count(ahead.count(), "waiting job comes", "waiting jobs come")
              + " before it.");
    }
    Set<Precedence.Cause> told = EnumSet.noneOf(Precedence.Cause.class);
    for (Precedence one : ahead.firsts()) {
      if (told.size() < NAMED_CAUSES && told.add(one.cause())) {
        sentences.add(
            "Job %s does because %s.%s"
                .formatted(
                    one.job().label(),
                    one.because(),
                    startsNoSooner(one.job())
                        ? " Even so, that job is not planned to start sooner."
                        : ""));
      }
    }
    return sentences;
  }

  /** The order changes as jobs wait, and a job further down may fit into a gap. */
  private boolean startsNoSooner(Job other) {
    QueueSimulation.Result own = forecast.resultOf(job);
    return own.started()
        && forecast.startOf(other).stream().allMatch(start -> start.startMillis() >= own.millis());
  }

  private Stream<Job> planned() {
    return snapshot.waits().plannedStarts().keySet().stream()
        .filter(id -> id != job.id())
        .map(snapshot.jobs()::get)
        .filter(Objects::nonNull)
        .filter(Job::isQueued);
  }

  private long keptFrom(Job other) {
    return snapshot.waits().plannedStart(other).orElseThrow().startMillis();
  }

  private boolean competes(Job other, Set<String> nodes) {
    List<NodeAllocation> theirs = snapshot.waits().plannedStart(other).orElseThrow().parts();
    Resources licences = other.spec().request().licences();
    return theirs.stream().anyMatch(part -> nodes.contains(part.node()))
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
