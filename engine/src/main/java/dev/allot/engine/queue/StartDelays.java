package dev.allot.engine.queue;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.queue.eligibility.Eligibility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records each time that a job's planned start moves later, and why. A restart forgets these
 * records.
 */
public final class StartDelays implements JobIndex {
  private static final int KEPT = 10;
  private static final long LEAST_MILLIS = 60_000;

  /** At a time, a start moved from one time to another, or to 0 if none is planned any more. */
  public record Slip(long millis, long fromMillis, long toMillis, String cause) {}

  /** The latest slips of each waiting job. It is immutable. */
  public record Log(Map<Long, List<Slip>> byJob) {
    public List<Slip> of(long jobId) {
      return byJob.getOrDefault(jobId, List.of());
    }
  }

  /** The last start planned for each waiting job that has had one. */
  private final Map<Long, Long> planned = new HashMap<>();

  private final Map<Long, List<Slip>> slips = new HashMap<>();
  private @Nullable Log log;
  private WaitReasons former = WaitReasons.NODES_UNKNOWN;
  private @Nullable Eligibility formerEligibility;

  public Log log() {
    if (log == null) {
      log = new Log(Map.copyOf(slips));
    }
    return log;
  }

  /** A job that its owner changes, or an array that gets a task started, begins afresh. */
  @Override
  public void change(@Nullable Job before, Job after) {
    if (planned.remove(after.id()) != null && slips.remove(after.id()) != null) {
      log = null;
    }
  }

  /** Compares a pass that changed nothing with the last such. */
  public void note(
      WaitReasons waitReasons,
      Eligibility eligibility,
      LongFunction<@Nullable Job> jobs,
      long nowMillis) {
    SortedMap<Long, Long> starts = waitReasons.soonest();
    SortedSet<Long> ids = new TreeSet<>(starts.keySet());
    ids.addAll(former.soonest().keySet());
    // Two are enough to name one that is not the delayed job itself.
    List<Long> newlyPlanned =
        Stream.concat(starts.keySet().stream(), waitReasons.plannedStarts().keySet().stream())
            .filter(
                id -> !former.soonest().containsKey(id) && !former.plannedStarts().containsKey(id))
            .distinct()
            .limit(2)
            .toList();
    for (long id : ids) {
      Job job = jobs.apply(id);
      if (job == null || !job.isQueued()) {
        continue;
      }
      Long from = planned.get(id);
      Long to = starts.get(id);
      boolean slipped = from != null && (to == null || to >= from + LEAST_MILLIS);
      if (from != null && slipped) {
        List<Slip> own = new ArrayList<>(slips.getOrDefault(id, List.of()));
        own.add(
            new Slip(
                nowMillis,
                from,
                to == null ? 0 : to,
                cause(job, newlyPlanned, eligibility, jobs, from <= nowMillis)));
        slips.put(id, List.copyOf(own.subList(Math.max(0, own.size() - KEPT), own.size())));
        log = null;
      }
      // Small moves add up until they count.
      if (to != null && (from == null || slipped || to < from)) {
        planned.put(id, to);
      }
    }
    former = waitReasons;
    formerEligibility = eligibility;
  }

  private String cause(
      Job job,
      List<Long> newlyPlanned,
      Eligibility eligibility,
      LongFunction<@Nullable Job> jobs,
      boolean wasDue) {
    if (!former.soonest().containsKey(job.id())) {
      return "Jobs that ranked higher started while it waited behind them.";
    }
    if (formerEligibility != null && !eligibility.equals(formerEligibility)) {
      return eligibility.policy().version() != formerEligibility.policy().version()
          ? "The site's policy changed."
          : "Nodes or accounts changed.";
    }
    return newlyPlanned.stream()
        .filter(id -> id != job.id())
        .findFirst()
        .map(jobs::apply)
        .map(other -> "Job " + other.label() + " now comes before it.")
        .orElse(
            wasDue
                ? "What it needs was not freed in time, or went to a job that ranks higher."
                : "Another job took, or was given more time on, what it needs.");
  }
}
