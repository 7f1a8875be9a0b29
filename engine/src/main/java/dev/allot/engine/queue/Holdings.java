package dev.allot.engine.queue;

import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How much each user's runs hold in each partition: GPUs for jobs that have any, and otherwise
 * CPUs.
 */
public final class Holdings implements JobIndex {
  private record Holder(String account, String user, Ranking ranking) {}

  private final Map<Holder, Map<String, Long>> byPartition = new HashMap<>();

  /** The resource by which jobs of a ranking are measured against their partition. */
  static String measure(Ranking ranking) {
    return ranking == Ranking.GPU ? Resources.GPU : Resources.CPU;
  }

  /** What the owner of a job has for jobs of its account and ranking, by partition. */
  Map<String, Long> ofOwner(JobSpec spec) {
    return byPartition.getOrDefault(holderOf(spec), Map.of());
  }

  @Override
  public void change(@Nullable Job before, Job after) {
    if (after.state().holdsNodes()) {
      add(after, 1);
    }
    if (before != null && before.state().holdsNodes()) {
      add(before, -1);
    }
  }

  private void add(Job job, int sign) {
    Holder holder = holderOf(job.spec());
    long amount = 0;
    for (NodeAllocation part : job.presentRun().parts()) {
      amount += part.held().get(measure(holder.ranking()));
    }
    Map<String, Long> own = byPartition.computeIfAbsent(holder, _ -> new HashMap<>());
    own.merge(
        job.presentRun().partition(),
        sign * amount,
        (one, other) -> one + other == 0 ? null : one + other);
    if (own.isEmpty()) {
      byPartition.remove(holder);
    }
  }

  private static Holder holderOf(JobSpec spec) {
    return new Holder(spec.account(), spec.owner(), Ranking.of(spec.request()));
  }
}
