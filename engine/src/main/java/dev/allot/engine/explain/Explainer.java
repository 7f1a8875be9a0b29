package dev.allot.engine.explain;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.Engine;
import dev.allot.engine.Snapshot;
import dev.allot.engine.SnapshotCutoff;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.explain.estimates.LikelyStart;
import dev.allot.engine.explain.estimates.QueueForecast;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.explain.estimates.RunTimeModel;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.jobs.Story;
import dev.allot.engine.model.resources.JobSize;
import dev.allot.engine.priority.fairshare.Price;
import dev.allot.engine.queue.QueueInspection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Answers {@code allot why} from a snapshot. It asks copies of the engine, so its answer cannot
 * differ from what the scheduler does. Its work is bounded, however long the queue is.
 *
 * @param visible whether the viewer may know whose a job is
 * @param history finds the jobs with some ids, whether they have ended or not
 */
public record Explainer(
    EngineSettings settings,
    RunTimeModel model,
    Predicate<JobSpec> visible,
    Function<List<Long>, List<Job>> history,
    long nowMillis) {
  /** For the planned start. The likely start and the suggestions each get twice as much. */
  public static final long WORK = QueueForecast.WORK;

  /** A job that is blocked is not likely to start sooner than this. */
  private static final long LEAST_WAIT_MILLIS = 1000;

  /** The job may be a stand-in for a waiting task. */
  public Explanation explain(Snapshot whole, Job asked) {
    if (asked.state() != JobState.PENDING) {
      return notWaiting(whole, asked);
    }
    Job job = TaskWaits.subject(whole, asked);
    if (asked.spec().component().follows() && job.id() != asked.id()) {
      return explain(whole, job);
    }
    Snapshot snapshot = SnapshotCutoff.around(whole, job);
    long work = QueueForecast.work(snapshot);
    Reason reason = snapshot.reason(job);
    FairShareExplanation shares = FairShareExplanation.of(snapshot, job.spec(), nowMillis);
    Engine copy = Engine.copyOf(settings, snapshot, nowMillis);
    QueueInspection inspection = copy.inspect(job.id(), nowMillis);
    List<Job> onNodes = copy.jobsOnNodes();
    QueueForecast forecast =
        inspection.partitions().isEmpty()
            ? QueueForecast.none(nowMillis)
            : QueueForecast.upTo(settings, snapshot, asked, nowMillis);
    QueueSimulation.Result planned = forecast.resultOf(asked);
    List<Blocker> blockers =
        new BlockerFinder(snapshot, job, inspection, forecast, onNodes, visible).find();
    boolean startsNow = planned.started() && planned.millis() <= nowMillis;
    // A suggestion is tried for an array's next task.
    boolean isNext = forecast.startOf(asked).equals(forecast.startOf(job));
    return new Explanation(
        job,
        reason,
        place(asked, job) + reason.message(),
        new OutlookJudge(snapshot, job, inspection, new DependencyJudge(whole, history))
            .judge(blockers.getFirst(), shares, planned),
        blockers,
        shares,
        forecast,
        planned,
        planned.end() == QueueSimulation.End.NO_START || startsNow
            ? null
            : likely(snapshot, asked, blockers, planned).orElse(null),
        isNext && !job.isStandIn() ? snapshot.delays().of(job.id()) : List.of(),
        job.isQueued() && isNext && !startsNow
            ? new Advisor(new QueueSimulation(settings, 2 * work), snapshot, job, nowMillis)
                .suggest(planned, onNodes)
            : List.of(),
        charge(snapshot, job),
        job.attempt() > 0 || !job.milestones().isEmpty() ? Story.of(job) : List.of());
  }

  private Explanation notWaiting(Snapshot snapshot, Job job) {
    Reason reason = snapshot.reason(job);
    QueueForecast none = QueueForecast.none(nowMillis);
    return new Explanation(
        job,
        reason,
        "Job %s does not wait: it %s %s. %s"
            .formatted(
                job.label(),
                job.state().hasEnded() ? "has ended as" : "is",
                job.state().slurmName(),
                reason.message())
            .strip(),
        new Outlook(Outlook.Kind.NOT_WAITING, ""),
        List.of(),
        FairShareExplanation.NONE,
        none,
        none.resultOf(job),
        null,
        List.of(),
        List.of(),
        job.run() == null ? "" : charge(snapshot, job),
        Story.of(job));
  }

  /** Where a task stands among its array's, if they start in the order of their indices. */
  private static String place(Job asked, Job job) {
    ArrayProgress array = job.array();
    if (!asked.isStandIn()
        || array == null
        || job.dependencies().terms().stream().anyMatch(Dependencies.Term::isOpen)) {
      return "";
    }
    int before =
        array.waiting().toBits().get(0, requireNonNull(asked.task()).index()).cardinality();
    return before == 0
        ? ""
        : String.format(
            Locale.ROOT, "Task %s is number %,d in its array's line. ", asked.label(), before + 1);
  }

  private Optional<LikelyStart> likely(
      Snapshot snapshot, Job job, List<Blocker> blockers, QueueSimulation.Result planned) {
    return model
        .guess(
            new QueueSimulation(settings, 2 * QueueForecast.work(snapshot)),
            snapshot,
            job,
            nowMillis)
        .map(model::likely)
        .map(start -> start.notBefore(earliest(snapshot, job, blockers)))
        .map(
            start -> planned.started() ? start.by(planned.millis(), model.expectsNewJobs()) : start)
        .map(
            start ->
                knowsLittleOf(snapshot, blockers)
                    ? start.roughUpTo(planned.started() ? planned.millis() : nowMillis)
                    : start);
  }

  /** Whether most of the jobs in the way are unlike any that their owners have often run. */
  private boolean knowsLittleOf(Snapshot snapshot, List<Blocker> blockers) {
    List<Job> inTheWay =
        blockers.stream()
            .flatMap(blocker -> blocker.jobIds().stream())
            .distinct()
            .flatMap(id -> Stream.ofNullable(snapshot.jobs().get(id)))
            .toList();
    return 2 * inTheWay.stream().filter(job -> !model.runTimes().knows(job.spec())).count()
        > inTheWay.size();
  }

  /** No luck starts a job before its begin time, or before a reservation in its way is over. */
  private long earliest(Snapshot snapshot, Job job, List<Blocker> blockers) {
    long first = Math.max(nowMillis + LEAST_WAIT_MILLIS, job.spec().timing().beginMillis());
    if (blockers.stream().noneMatch(blocker -> blocker.kind() == Blocker.Kind.RESERVATION)) {
      return Math.max(first, job.dependencies().verdict(Dependencies.Term::verdict).metMillis());
    }
    QueueSimulation.Result ifAllEndedAtOnce =
        new QueueSimulation(settings, QueueForecast.work(snapshot))
            .run(snapshot, job, (_, ran) -> ran, nowMillis);
    return ifAllEndedAtOnce.started() ? Math.max(first, ifAllEndedAtOnce.millis()) : first;
  }

  private static String charge(Snapshot snapshot, Job job) {
    JobSpec spec = job.spec();
    Run run = job.run();
    Price price =
        Price.of(
            snapshot.policy(),
            snapshot.accounts().programme().tariff(),
            spec,
            run == null ? spec.partitions().getFirst() : run.partition(),
            run == null ? JobSize.least(spec.request()).total() : run.held());
    return String.format(
        Locale.ROOT,
        "%s as %s%,.2f %s-equivalents%s%s.%s",
        job.state().hasEnded() ? "While it ran it counted" : "While it runs it counts",
        run == null ? "at least " : "",
        price.equivalents(),
        price.ranking().unit(),
        Double.compare(price.weight(), price.equivalents()) == 0
            ? ""
            : String.format(Locale.ROOT, ", and in the ranks as %,.2f", price.weight()),
        price.usageFactor() == 1
            ? ""
            : ", times the usage factor of QOS %s, which is %s"
                .formatted(spec.qos(), price.usageFactor()),
        run == null && spec.request().exclusive()
            ? " It takes whole nodes, and is charged for all that they have."
            : "");
  }
}
