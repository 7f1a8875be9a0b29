package dev.allot.engine.lifecycle.runs;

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
import dev.allot.engine.queue.JobsView;
import java.util.List;
import java.util.function.Predicate;

/** Carries out what passes decide and what falls due, at one moment. */
public final class Dispatcher implements JobsView {
  private final JobRegistry book;
  private final RecheckQueue recheckQueue;
  private final DependencyRules rules;
  private final PendingJobGate pendingJobGate;
  private final Predicate<Job> hasPartition;
  private final long nowMillis;

  /** No one gives way to a job that has no venue, as when starts have been paused since. */
  public Dispatcher(
      JobRegistry book, RecheckQueue recheckQueue, Predicate<Job> hasPartition, long nowMillis) {
    this.hasPartition = hasPartition;
    this.book = book;
    this.recheckQueue = recheckQueue;
    this.rules = new DependencyRules(book, recheckQueue);
    this.pendingJobGate = new PendingJobGate(book, recheckQueue, rules);
    this.nowMillis = nowMillis;
  }

  /** Looks at every job that is due for it, until none is or the rest must wait their turn. */
  public void settle() {
    for (Long id = recheckQueue.next(nowMillis, book::find);
        id != null;
        id = recheckQueue.next(nowMillis, book::find)) {
      Job job = book.find(id);
      if (job != null && job.state() == JobState.PENDING) {
        pendingJobGate.review(job, nowMillis);
      } else if (job != null && job.state() == JobState.RUNNING) {
        giveWayIfDue(job);
      }
    }
  }

  @Override
  public Job get(long id) {
    return book.get(id);
  }

  @Override
  public List<Job> onNodes() {
    return book.onNodes();
  }

  @Override
  public List<Job> evicted() {
    return book.evicted();
  }

  @Override
  public void start(Job job, Run run) {
    Job starting = job;
    if (job.array() != null) {
      starting =
          job.asTask(book.lastId() + 1, rules.next(job).index())
              .withDependencies(Dependencies.NONE);
    }
    book.move(starting.withNextAttempt(run), Lifecycle.Trigger.START, nowMillis);
    Job rest = book.get(job.id());
    if (rest.state() == JobState.PENDING) {
      pendingJobGate.review(rest, nowMillis);
    }
  }

  @Override
  public void evict(Job doomed) {
    book.save(doomed, nowMillis);
    giveWayIfDue(doomed);
  }

  @Override
  public void resume(Job suspended) {
    book.move(
        suspended.withRun(suspended.presentRun().resumed(nowMillis)),
        Lifecycle.Trigger.RESUME,
        nowMillis);
  }

  private void giveWayIfDue(Job job) {
    Run.Eviction eviction = job.presentRun().eviction();
    if (eviction == null) {
      return;
    }
    Job waiting = book.find(eviction.forJob());
    if (eviction.atMillis() > nowMillis) {
      recheckQueue.setAlarm(job, eviction.atMillis());
    } else if (waiting == null || !waiting.isQueued() || !hasPartition.test(waiting)) {
      book.save(job.withRun(job.presentRun().withEviction(null)), nowMillis);
    } else if (eviction.how() == Rank.Preemption.SUSPEND) {
      book.suspend(job, nowMillis);
    } else {
      boolean again =
          eviction.how() == Rank.Preemption.REQUEUE
              && job.spec().requeue() != JobSpec.Requeue.NEVER;
      book.move(job, again ? Lifecycle.Trigger.REQUEUE : Lifecycle.Trigger.PREEMPT, nowMillis);
    }
  }
}
