package dev.allot.simulator.workload;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/**
 * The jobs of a log that can be replayed on a machine, in the order of their submission.
 *
 * @param skipped how many could not, by reason
 * @param cutToLimit how many ran past their limits, and are ended at them here
 */
public record Workload(
    List<LoggedJob> jobs, SequencedMap<String, Integer> skipped, int cutToLimit) {
  /** For a replay that goes only by processors and times. */
  public Workload withoutDetails() {
    return new Workload(
        jobs.stream()
            .map(job -> job.with(job.limit(), job.accountName(), JobDetails.NONE))
            .toList(),
        skipped,
        cutToLimit);
  }

  /** For one that goes by the details too, and so must skip a job whose details are in doubt. */
  public Workload withSoundDetails() {
    SequencedMap<String, Integer> all = new LinkedHashMap<>(skipped);
    List<LoggedJob> sound = new ArrayList<>();
    for (LoggedJob job : jobs) {
      if (job.details().fault().isEmpty()) {
        sound.add(job);
      } else {
        all.merge(job.details().fault(), 1, Integer::sum);
      }
    }
    return new Workload(sound, all, cutToLimit);
  }
}
