package dev.allot.engine.queue;

import dev.allot.engine.jobs.Job;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The jobs that may start, by class. A pass looks only at the oldest job of each class. */
public final class JobQueue {
  /** The oldest job of a class. */
  record Head(long jobId, JobClass jobClass) {}

  private final Map<JobClass, NavigableSet<Long>> classes = new HashMap<>();
  private final SortedMap<String, NavigableMap<Long, JobClass>> headsByPartition = new TreeMap<>();

  public void add(Job job) {
    change(job, ids -> ids.add(job.id()));
  }

  public void remove(Job job) {
    change(job, ids -> ids.remove(job.id()));
  }

  /** The partitions in which jobs wait, by name. */
  List<String> partitions() {
    return List.copyOf(headsByPartition.keySet());
  }

  /** The partition's oldest head that is younger than the given job. */
  Optional<Head> headAfter(String partition, long jobId) {
    return Optional.ofNullable(headsByPartition.get(partition))
        .map(heads -> heads.higherEntry(jobId))
        .map(entry -> new Head(entry.getKey(), entry.getValue()));
  }

  private void change(Job job, Consumer<NavigableSet<Long>> edit) {
    JobClass jobClass = JobClass.of(job);
    NavigableSet<Long> ids = classes.computeIfAbsent(jobClass, _ -> new TreeSet<>());
    NavigableMap<Long, JobClass> heads =
        headsByPartition.computeIfAbsent(jobClass.partition(), _ -> new TreeMap<>());
    if (!ids.isEmpty()) {
      heads.remove(ids.first());
    }
    edit.accept(ids);
    if (ids.isEmpty()) {
      classes.remove(jobClass);
    } else {
      heads.put(ids.first(), jobClass);
    }
    if (heads.isEmpty()) {
      headsByPartition.remove(jobClass.partition());
    }
  }
}
