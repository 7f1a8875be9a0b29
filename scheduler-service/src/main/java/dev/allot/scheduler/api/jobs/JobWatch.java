package dev.allot.scheduler.api.jobs;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.WatchJobsRequest;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.ResponseStream;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.followers.retention.Retention;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.mapping.JobMessages;
import dev.allot.scheduler.store.history.ChangeFeed;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * Streams the changes of jobs to a client, which can resume from the cursor of the last event that
 * it got.
 */
@Component
class JobWatch {
  private static final int EVENTS_PER_READ = 1000;

  /** The jobs that a watch names, and those of them that its caller oversees. */
  private static final class Named {
    final Set<Long> all = new HashSet<>();
    final Set<Long> overseen = new HashSet<>();
  }

  private final Leader leader;

  private final JobFinder finder;
  private final Retention retention;

  private final ChangeFeed feed;

  JobWatch(Leader leader, ChangeFeed feed, JobFinder finder, Retention retention) {
    this.feed = feed;
    this.retention = retention;
    this.leader = leader;

    this.finder = finder;
  }

  void stream(WatchJobsRequest request, ResponseStream<JobEvent> stream)
      throws InterruptedException {
    Set<JobName> open =
        new HashSet<>(JobFields.each("jobIds", request.getJobIdsList(), JobName::read));
    boolean named = !open.isEmpty();
    Named ids = new Named();
    Set<String> owners = JobFields.each("owners", request.getOwnersList(), JobFields::text);
    Committed committed = leader.committed();
    List<Job> dropped = resolve(open, ids, committed);
    long sent = start(request, committed);
    checkKept(sent, named);
    stream.accept();
    Set<Long> arrays = open.stream().map(JobName::id).collect(Collectors.toSet());
    while (true) {
      JobVisibility viewer = JobVisibility.current(committed.snapshot());
      // Until a named task has become a job, no event is about it.
      boolean aboutNone = named && ids.all.isEmpty();
      while (sent < committed.lastChange() && !aboutNone) {
        ChangeFeed.Page page =
            feed.read(
                sent,
                committed.lastChange(),
                new ChangeFeed.Filter(ids.all, owners, Set.of()),
                EVENTS_PER_READ);
        checkKept(sent, named);
        for (JobEvent event : page.events()) {
          send(stream, viewer.shown(event, ids.overseen.contains(Long.valueOf(event.getJobId()))));
        }
        sent = page.cursor();
      }
      sent = committed.lastChange();
      for (Job task : dropped) {
        if (owners.isEmpty() || owners.contains(task.spec().owner())) {
          stream.send(event(task, committed));
        }
      }
      JobTable before = committed.snapshot().jobs();
      if (named && open.isEmpty() && ids.all.stream().allMatch(id -> before.get(id) == null)) {
        return;
      }
      committed = leader.next(committed);
      stream.checkOpen();
      JobTable now = committed.snapshot().jobs();
      boolean stirred =
          arrays.stream().anyMatch(id -> !Objects.equals(before.get(id), now.get(id)));
      dropped = stirred ? resolve(open, ids, committed) : List.of();
    }
  }

  private static void send(ResponseStream<JobEvent> stream, Optional<JobEvent> event)
      throws InterruptedException {
    if (event.isPresent()) {
      stream.send(event.get());
    }
  }

  /**
   * Moves the names that no longer wait in an array to the ids, and returns the tasks among them
   * that ended without becoming jobs.
   */
  private List<Job> resolve(Set<JobName> open, Named ids, Committed committed) {
    JobTable active = committed.snapshot().jobs();
    Set<JobName> ripe =
        open.stream().filter(name -> !name.waitsIn(active)).collect(Collectors.toSet());
    open.removeAll(ripe);
    List<Job> dropped = new ArrayList<>();
    for (Job job : finder.find(ripe, active)) {
      if (job.isStandIn()) {
        dropped.add(job);
      } else {
        ids.all.add(job.id());
        if (JobVisibility.current(committed.snapshot()).oversees(job.spec())) {
          ids.overseen.add(job.id());
        }
      }
    }
    return dropped;
  }

  /** A named job has all its changes, or else is not found. */
  private void checkKept(long cursor, boolean named) {
    if (!named && cursor < retention.lastRemovedChange()) {
      throw ApiErrors.precondition(
          "Events after this cursor have been removed from history. List the jobs again, and watch from there.");
    }
  }

  /** Such a task has no change of its own in the database. */
  private static JobEvent event(Job dropped, Committed committed) {
    return JobEvent.newBuilder()
        .setCursor(Long.toString(committed.lastChange()))
        .setJobId(dropped.label())
        .setOwner(dropped.spec().owner())
        .setState(JobMessages.state(dropped.state()))
        .setTime(Timestamps.fromMillis(requireNonNull(dropped.ending()).millis()))
        .build();
  }

  private static long start(WatchJobsRequest request, Committed committed) {
    if (request.getCursor().isEmpty()) {
      return request.getJobIdsCount() > 0 ? 0 : committed.lastChange();
    }
    long cursor = JobFields.number("cursor", request.getCursor(), "the cursor of an event");
    if (cursor > committed.lastChange()) {
      throw ApiErrors.invalid(
          "cursor",
          "is past this cluster's last event. List the jobs again, and watch from there.");
    }
    return cursor;
  }
}
