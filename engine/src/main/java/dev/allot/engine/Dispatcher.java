package dev.allot.engine;

import dev.allot.engine.jobs.Dependencies;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobSpec;
import dev.allot.engine.jobs.JobState;
import dev.allot.engine.jobs.Lifecycle;
import dev.allot.engine.jobs.Run;
import dev.allot.engine.policy.Rank;
import dev.allot.engine.queue.Desk;
import java.util.List;
import java.util.function.Predicate;

/** Carries out what passes decide and what falls due, at one moment. */
final class Dispatcher implements Desk {
  private final JobBook book;
  private final Waiters waiters;
  private final DependencyRules rules;
  private final Gate gate;
  private final Predicate<Job> hasVenue;
  private final long nowMillis;

  /** No one gives way to a job that has no venue, as when starts have been paused since. */
  Dispatcher(JobBook book, Waiters waiters, Predicate<Job> hasVenue, long nowMillis) {
    this.hasVenue = hasVenue;
    this.book = book;
    this.waiters = waiters;
    this.rules = new DependencyRules(book, waiters);
    this.gate = new Gate(book, waiters, rules);
    this.nowMillis = nowMillis;
  }

  /** Looks at every job that is due for it, until none is or the rest must wait their turn. */
  void settle() {
    for (Long id = waiters.next(nowMillis, book::find);
        id != null;
        id = waiters.next(nowMillis, book::find)) {
      Job job = book.find(id);
      if (job != null && job.state() == JobState.PENDING) {
        gate.review(job, nowMillis);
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
              .edit()
              .dependencies(Dependencies.NONE)
              .done();
    }
    book.move(starting.edit().nextAttempt(run).done(), Lifecycle.Trigger.START, nowMillis);
    Job rest = book.get(job.id());
    if (rest.state() == JobState.PENDING) {
      gate.review(rest, nowMillis);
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
        suspended.edit().run(suspended.presentRun().resumed(nowMillis)).done(),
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
      waiters.setAlarm(job, eviction.atMillis());
    } else if (waiting == null || !waiting.isQueued() || !hasVenue.test(waiting)) {
      book.save(job.edit().run(job.presentRun().evicted(null)).done(), nowMillis);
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
