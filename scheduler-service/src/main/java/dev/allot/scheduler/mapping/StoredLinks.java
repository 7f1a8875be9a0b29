package dev.allot.scheduler.mapping;

import dev.allot.api.internal.v1.StoredArray;
import dev.allot.api.internal.v1.StoredDependencies;
import dev.allot.api.internal.v1.StoredRange;
import dev.allot.api.internal.v1.StoredTerm;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.JobState;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Converts a job's dependencies, and an array's tasks, to and from their stored form. */
final class StoredLinks {
  private StoredLinks() {}

  static StoredDependencies dependencies(Dependencies dependencies) {
    return StoredDependencies.newBuilder()
        .addAllTerms(dependencies.terms().stream().map(StoredLinks::term).toList())
        .setAny(dependencies.any())
        .setCancelIfNever(dependencies.cancelIfNever())
        .build();
  }

  static Dependencies dependencies(StoredDependencies stored) {
    return new Dependencies(
        stored.getTermsList().stream().map(StoredLinks::term).toList(),
        stored.getAny(),
        stored.getCancelIfNever());
  }

  static StoredArray array(ArrayProgress array) {
    StoredArray.Builder stored =
        StoredArray.newBuilder()
            .addAllAll(ranges(array.all()))
            .setThrottle(array.throttle())
            .addAllWaiting(ranges(array.waiting()))
            .addAllDropped(ranges(array.dropped()))
            .addAllUnmet(ranges(array.unmet()))
            .addAllFailed(ranges(array.failed()))
            .setLastStartMillis(array.lastStartMillis());
    array.jobs().forEach((state, count) -> stored.putJobs(state.name(), count));
    return stored.build();
  }

  static ArrayProgress array(StoredArray stored) {
    Map<JobState, Integer> jobs = new EnumMap<>(JobState.class);
    stored.getJobsMap().forEach((state, count) -> jobs.put(JobState.valueOf(state), count));
    return new ArrayProgress(
        indices(stored.getAllList()),
        stored.getThrottle(),
        indices(stored.getWaitingList()),
        indices(stored.getDroppedList()),
        indices(stored.getUnmetList()),
        indices(stored.getFailedList()),
        Collections.unmodifiableMap(jobs),
        stored.getLastStartMillis());
  }

  private static StoredTerm term(Dependencies.Term term) {
    StoredTerm.Builder stored =
        StoredTerm.newBuilder()
            .setKind(term.kind().name())
            .setJob(term.jobId())
            .setDelaySeconds(term.delaySeconds())
            .setStatus(term.verdict().status().name())
            .setMetMillis(term.verdict().metMillis())
            .setCause(term.verdict().cause())
            .addAllFailedTasks(ranges(term.failedTasks()));
    return (term.index() == IndexSet.NONE ? stored : stored.setIndex(term.index())).build();
  }

  private static Dependencies.Term term(StoredTerm stored) {
    return new Dependencies.Term(
        Dependencies.Kind.valueOf(stored.getKind()),
        stored.getJob(),
        stored.hasIndex() ? stored.getIndex() : IndexSet.NONE,
        stored.getDelaySeconds(),
        new Dependencies.Verdict(
            Dependencies.Status.valueOf(stored.getStatus()),
            stored.getMetMillis(),
            stored.getCause()),
        indices(stored.getFailedTasksList()));
  }

  private static List<StoredRange> ranges(IndexSet indices) {
    return indices.ranges().stream()
        .map(
            range ->
                StoredRange.newBuilder()
                    .setFirst(range.first())
                    .setLast(range.last())
                    .setStep(range.step())
                    .build())
        .toList();
  }

  private static IndexSet indices(List<StoredRange> ranges) {
    return new IndexSet(
        ranges.stream()
            .map(range -> new IndexSet.Range(range.getFirst(), range.getLast(), range.getStep()))
            .toList());
  }
}
