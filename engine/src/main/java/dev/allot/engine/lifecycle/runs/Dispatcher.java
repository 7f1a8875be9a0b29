package dev.allot.engine.lifecycle.runs;

import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.lifecycle.JobRegistry;
import dev.allot.engine.lifecycle.dependencies.DependencyRules;
import dev.allot.engine.lifecycle.dependencies.PendingJobGate;
import dev.allot.engine.lifecycle.dependencies.RecheckQueue;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Lifecycle;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.jobs.Story;
import dev.allot.engine.model.resources.Backend;
import dev.allot.engine.queue.JobsView;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Starts, preempts and resumes the jobs that a pass has chosen, and handles the jobs that are due
 * to be checked again.
 */
public final class Dispatcher implements JobsView {
  private final JobRegistry registry;
  private final RecheckQueue recheckQueue;
  private final DependencyRules rules;
  private final PendingJobGate gate;
  private final Predicate<Job> hasPartition;
  private final Cluster cluster;
  private final long nowMillis;

  /**
   * No one gives way to a job that has no eligible partition, as when starts have been paused
   * since.
   */
  public Dispatcher(
      JobRegistry registry,
      RecheckQueue recheckQueue,
      Predicate<Job> hasPartition,
      Cluster cluster,
      long nowMillis) {
    this.cluster = cluster;
    this.hasPartition = hasPartition;
    this.registry = registry;
    this.recheckQueue = recheckQueue;
    this.rules = new DependencyRules(registry, recheckQueue);
    this.gate = new PendingJobGate(registry, recheckQueue, rules);
    this.nowMillis = nowMillis;
  }

  /**
   * Lets in or ends the pending jobs that are due to be checked again, and preempts those whose
   * grace time is over.
   */
  public void recheckJobs() {
    for (Long id = recheckQueue.next(nowMillis, registry::find);
        id != null;
        id = recheckQueue.next(nowMillis, registry::find)) {
      Job job = registry.find(id);
      if (job != null && job.state() == JobState.PENDING) {
        gate.review(job, nowMillis);
      } else if (job != null && job.state() == JobState.RUNNING) {
        giveWayIfDue(job);
      }
    }
  }

  @Override
  public Job get(long id) {
    return registry.get(id);
  }

  @Override
  public List<Job> onNodes() {
    return registry.onNodes();
  }

  @Override
  public List<Job> evicted() {
    return registry.evicted();
  }

  @Override
  public Job start(Job job, Run run) {
    Job starting = job;
    if (job.array() != null) {
      starting =
          job.asTask(registry.lastId() + 1, rules.next(job).index())
              .withDependencies(Dependencies.NONE);
    }
    registry.move(starting.withNextAttempt(run), Lifecycle.Trigger.START, nowMillis);
    Job rest = registry.get(job.id());
    if (rest.state() == JobState.PENDING) {
      gate.review(rest, nowMillis);
    }
    return starting;
  }

  @Override
  public @Nullable Job find(long id) {
    return registry.find(id);
  }

  @Override
  public void evict(Job evicted) {
    registry.save(evicted, nowMillis);
    giveWayIfDue(evicted);
  }

  @Override
  public void resume(Job suspended) {
    registry.move(
        Story.note(suspended, nowMillis, "It went on.")
            .withRun(suspended.presentRun().resumed(nowMillis)),
        Lifecycle.Trigger.RESUME,
        nowMillis);
  }

  private void giveWayIfDue(Job job) {
    Run.Eviction eviction = job.presentRun().eviction();
    if (eviction == null) {
      return;
    }
    Job waiting = registry.find(eviction.forJob());
    if (eviction.atMillis() > nowMillis) {
      recheckQueue.setAlarm(job, eviction.atMillis());
    } else if (waiting == null || !waiting.isQueued() || !hasPartition.test(waiting)) {
      registry.save(job.withRun(job.presentRun().withEviction(null)), nowMillis);
    } else if (eviction.how() == Rank.Preemption.SUSPEND
        && cluster.backendOf(job.presentRun()).stream()
            .allMatch(one -> one.can(Backend.Capability.SUSPENSION))) {
      registry.suspend(preempted(job, waiting, "suspended"), nowMillis);
    } else {
      boolean again =
          eviction.how() != Rank.Preemption.CANCEL && job.spec().requeue() != JobSpec.Requeue.NEVER;
      registry.move(
          again ? preempted(job, waiting, "requeued") : job,
          again ? Lifecycle.Trigger.REQUEUE : Lifecycle.Trigger.PREEMPT,
          nowMillis);
    }
  }

  private Job preempted(Job job, Job by, String how) {
    return Story.note(
        job, nowMillis, "It was preempted by job %s, and %s.".formatted(by.label(), how));
  }
}
