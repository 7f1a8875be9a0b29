package dev.allot.engine;

import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.queue.WaitReasons;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What would become of a job if it were submitted now and every job ran to its time limit, as
 * {@code sbatch --test-only} reports it.
 *
 * @param outcome of the submission; a refusal leaves the rest empty
 * @param job as it would be admitted
 * @param start when and where it would start, leaving holds and dependencies aside; null if no
 *     start can be planned, as while its nodes are drained
 * @param reason why it would not start at once
 */
public record Forecast(
    Outcome outcome, @Nullable Job job, WaitReasons.@Nullable Start start, Reason reason) {
  /**
   * Asks a copy of the engine, so any thread may. It takes time in proportion to the jobs.
   *
   * @param recalled the ended jobs that the submission mentions
   */
  public static Forecast of(
      EngineSettings settings,
      Snapshot snapshot,
      List<Job> recalled,
      Event.Submission submission,
      long nowMillis) {
    Engine copy = Engine.copyOf(settings, SnapshotCutoff.around(snapshot, submission), nowMillis);
    recalled.forEach(job -> copy.apply(new Event.Recall(job), nowMillis));
    Outcome outcome = copy.apply(new Event.Submit(List.of(submission)), nowMillis);
    return outcome instanceof Outcome.Accepted accepted
        ? copy.forecast(accepted, nowMillis)
        : new Forecast(outcome, null, null, Reason.NONE);
  }
}
