package dev.allot.slurm.jobs;

import dev.allot.api.v1.Job;
import dev.allot.slurm.values.JobRef;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The jobs and array tasks that a command names. If it names none, every job matches. */
public final class NamedJobs {
  private final Set<String> whole = new LinkedHashSet<>();
  private final Map<String, BitSet> tasks = new LinkedHashMap<>();

  /** The ids are as {@link JobSelection#ids} gives them. */
  public NamedJobs(List<String> ids) {
    for (String id : ids) {
      if (JobRef.component(id).isPresent()) {
        whole.add(id);
        continue;
      }
      JobRef ref = JobRef.parse(id);
      BitSet indices = ref.tasks();
      if (indices == null) {
        whole.add(id);
      } else {
        tasks.computeIfAbsent(Long.toString(ref.id()), _ -> new BitSet()).or(indices);
      }
    }
    tasks.keySet().removeAll(whole);
  }

  /** What to ask the scheduler for, which lists one task or a whole array. */
  List<String> listed() {
    List<String> ids = new ArrayList<>(whole);
    tasks.forEach(
        (id, indices) ->
            ids.add(indices.cardinality() == 1 ? id + "_" + indices.nextSetBit(0) : id));
    return ids;
  }

  /** The named tasks of an array, or null if all of them are meant. */
  @Nullable BitSet tasksOf(String arrayId) {
    return tasks.get(arrayId);
  }

  /** Whether a job that the scheduler listed was meant. */
  boolean includes(Job job) {
    BitSet indices = job.hasTask() ? tasks.get(job.getTask().getArrayId()) : null;
    return indices == null || indices.get(job.getTask().getIndex()) || whole.contains(job.getId());
  }
}
