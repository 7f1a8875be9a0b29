package dev.allot.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that are waiting only for resources, grouped by {@link JobClass}. Jobs that are held or
 * have unmet dependencies are not in it.
 */
public final class JobQueue implements JobIndex {
  /** How many of one owner's classes every pass looks at. */
  public static final int IN_VIEW = 1000;

  private final Map<JobClass, ClassQueue> classQueues = new LinkedHashMap<>();
  private final Set<ClassQueue> inView = new LinkedHashSet<>();
  private final Map<String, OwnerQueues> owners = new HashMap<>();
  private final SortedMap<String, OwnerQueues> crowded = new TreeMap<>();

  public boolean isEmpty() {
    return classQueues.isEmpty();
  }

  /** How many classes every pass looks at. */
  public int size() {
    return inView.size();
  }

  /** Something has happened that may let a job start that was already looked at. */
  public void invalidate() {
    crowded.values().forEach(OwnerQueues::invalidate);
  }

  /** The classes for one pass. */
  List<ClassQueue> nextForPass() {
    List<ClassQueue> candidate = new ArrayList<>(inView);
    crowded.values().forEach(owner -> candidate.addAll(owner.nextForPass()));
    return candidate;
  }

  boolean isOwedTurns() {
    return crowded.values().stream().anyMatch(OwnerQueues::isOwedTurns);
  }

  /** The owners who have more classes than every pass looks at. */
  Set<String> crowdedOwners() {
    return Set.copyOf(crowded.keySet());
  }

  ClassQueue queueOf(Job queued) {
    return requireNonNull(classQueues.get(JobClass.of(queued)));
  }

  /** Those that every pass looks at. */
  Collection<ClassQueue> classQueues() {
    return inView;
  }

  @Override
  public void change(@Nullable Job before, Job after) {
    ClassQueue left = null;
    if (before != null && before.isQueued()) {
      left = queueOf(before);
      left.remove(before);
    }
    if (after.isQueued()) {
      classQueues.computeIfAbsent(JobClass.of(after), this::open).add(after);
    }
    if (left != null && left.jobs.isEmpty()) {
      close(left);
    }
  }

  private ClassQueue open(JobClass jobClass) {
    ClassQueue classQueue = new ClassQueue(jobClass);
    String name = jobClass.spec().owner();
    OwnerQueues owner = owners.computeIfAbsent(name, _ -> new OwnerQueues());
    if (owner.add(classQueue)) {
      inView.add(classQueue);
    } else {
      crowded.put(name, owner);
    }
    return classQueue;
  }

  private void close(ClassQueue classQueue) {
    classQueues.remove(classQueue.jobClass);
    inView.remove(classQueue);
    String name = classQueue.jobClass.spec().owner();
    OwnerQueues owner = requireNonNull(owners.get(name));
    Optional.ofNullable(owner.remove(classQueue)).ifPresent(inView::add);
    if (!owner.isCrowded()) {
      crowded.remove(name);
    }
    if (owner.isEmpty()) {
      owners.remove(name);
    }
  }
}
