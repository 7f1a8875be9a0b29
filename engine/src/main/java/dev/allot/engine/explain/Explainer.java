package dev.allot.engine.explain;

import dev.allot.engine.Engine;
import dev.allot.engine.Snapshot;
import dev.allot.engine.SnapshotCutoff;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.explain.estimates.LikelyStart;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.explain.estimates.RunTimeModel;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.resources.JobSize;
import dev.allot.engine.priority.fairshare.Price;
import dev.allot.engine.queue.QueueInspection;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code allot why} from a snapshot. It asks copies of the engine, so its answer cannot
 * differ from what the scheduler does. Its work is bounded, however long the queue is.
 *
 * @param visible whether the viewer may know whose a job is
 */
public record Explainer(
    EngineSettings settings, RunTimeModel model, Predicate<JobSpec> visible, long nowMillis) {
  /** For the planned start. The likely start and the suggestions each get twice as much. */
  public static final long WORK = 10_000_000;

  private static final Outlook NOT_WAITING = new Outlook(Outlook.Kind.NOT_WAITING, "");

  /** A submission as it would be admitted, and the queue with it; or else its refusal. */
  public record Trial(Outcome outcome, Snapshot snapshot, @Nullable Job job) {}

  /**
   * Submits a job to a copy of the engine.
   *
   * @param recalled the ended jobs that the submission mentions
   */
  public Trial submit(Snapshot snapshot, List<Job> recalled, Event.Submission submission) {
    Engine copy = Engine.copyOf(settings, SnapshotCutoff.around(snapshot, submission), nowMillis);
    recalled.forEach(job -> copy.apply(new Event.Recall(job), nowMillis));
    Outcome outcome = copy.apply(new Event.Submit(List.of(submission)), nowMillis);
    if (!(outcome instanceof Outcome.Accepted(List<Long> ids))) {
      return new Trial(outcome, snapshot, null);
    }
    List<Job> changed = copy.decide(nowMillis).jobs();
    Job job =
        changed.stream()
            .filter(one -> one.id() == ids.getFirst() || one.arrayId() == ids.getFirst())
            .max(
                Comparator.comparing((Job one) -> one.state().holdsNodes())
                    .thenComparing(Job::id, Comparator.reverseOrder()))
            .orElseThrow();
    return new Trial(outcome, copy.snapshot(), job);
  }

  public Explanation explain(Snapshot snapshot, Job job) {
    return explain(snapshot, job, "");
  }

  /** A task that has not become a job waits for what its array waits for. */
  public Explanation explainTask(Snapshot snapshot, Job array, int index) {
    BitSet before = Objects.requireNonNull(array.array()).waiting().toBits().get(0, index);
    return explain(
        snapshot,
        array,
        before.isEmpty()
            ? ""
            : String.format(
                Locale.ROOT,
                "Task %d_%d is number %,d in its array's line. What follows is about the first, %d_%d. ",
                array.id(),
                index,
                before.cardinality() + 1,
                array.id(),
                before.nextSetBit(0)));
  }

  /** Behind a queue too long to see the end of, more work would not find a start either. */
  public static long work(Snapshot snapshot) {
    return snapshot.cutoff().cutsShort() ? WORK / 16 : WORK;
  }

  private Explanation explain(Snapshot whole, Job job, String preface) {
    Snapshot snapshot = job.state() == JobState.PENDING ? SnapshotCutoff.around(whole, job) : whole;
    long work = work(snapshot);
    Reason reason = snapshot.reason(job);
    FairShareExplanation shares = FairShareExplanation.of(snapshot, job.spec(), nowMillis);
    if (job.state() != JobState.PENDING) {
      String summary =
          "Job %s does not wait: it is %s. %s"
              .formatted(job.label(), job.state().slurmName(), reason.message())
              .strip();
      QueueSimulation.Result none =
          new QueueSimulation.Result(QueueSimulation.End.NO_START, nowMillis);
      return new Explanation(
          job,
          reason,
          summary,
          NOT_WAITING,
          List.of(),
          shares,
          none,
          null,
          List.of(),
          List.of(),
          charge(snapshot, job));
    }
    QueueSimulation simulation = new QueueSimulation(settings, work);
    Engine copy = simulation.copy(snapshot, nowMillis);
    QueueInspection inspection = copy.inspect(job.id(), nowMillis);
    List<Job> onNodes = copy.jobsOnNodes();
    List<Blocker> blockers = new BlockerFinder(snapshot, job, inspection, onNodes, visible).find();
    Blocker first = blockers.getFirst();
    QueueSimulation.Result planned =
        first.kind() == Blocker.Kind.HOLD
                || reason.word().equals("DependencyNeverSatisfied")
                || inspection.partitions().isEmpty()
            ? new QueueSimulation.Result(QueueSimulation.End.NO_START, nowMillis)
            : simulation.run(
                copy,
                job.id(),
                QueueSimulation.Lengths.LIMITS,
                nowMillis,
                QueueSimulation.farthest(nowMillis));
    boolean startsNow = planned.started() && planned.millis() <= nowMillis;
    LikelyStart likely =
        planned.end() == QueueSimulation.End.NO_START || startsNow
            ? null
            : model
                .guess(new QueueSimulation(settings, 2 * work), snapshot, job, nowMillis)
                .map(model::likely)
                .map(start -> start.notBefore(earliest(snapshot, job, first)))
                .orElse(null);
    return new Explanation(
        job,
        reason,
        preface + reason.message(),
        new OutlookJudge(snapshot, job, inspection, onNodes, nowMillis)
            .judge(first, shares, planned),
        blockers,
        shares,
        planned,
        likely,
        snapshot.delays().of(job.id()),
        job.isQueued() && !startsNow
            ? new Advisor(new QueueSimulation(settings, 2 * work), snapshot, job, nowMillis)
                .suggest(planned, onNodes)
            : List.of(),
        charge(snapshot, job));
  }

  /** No luck starts a job before its begin time, or before a reservation in its way is over. */
  private long earliest(Snapshot snapshot, Job job, Blocker first) {
    if (first.kind() != Blocker.Kind.RESERVATION) {
      return job.spec().timing().beginMillis();
    }
    QueueSimulation.Result ifAllEndedAtOnce =
        new QueueSimulation(settings, work(snapshot))
            .run(snapshot, job.id(), (_, ran) -> ran, nowMillis);
    return ifAllEndedAtOnce.started() ? ifAllEndedAtOnce.millis() : nowMillis;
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
        "While it runs it counts as %s%,.2f %s-equivalents%s%s.%s",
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
