package dev.allot.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.WatchJobsRequest;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobTable;
import dev.allot.platform.calls.ResponseStream;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.history.History;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.messages.JobMessages;
import dev.allot.scheduler.retention.Retention;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Streams changes of state. They are rows in the database, numbered in the order of their commits,
 * so a watch resumes exactly where it broke off, across restarts too.
 */
@Component
class JobWatch {
  private static final int EVENTS_PER_READ = 1000;

  private final Leader leader;
  private final History history;
  private final JobFinder finder;
  private final Retention retention;

  JobWatch(Leader leader, History history, JobFinder finder, Retention retention) {
    this.retention = retention;
    this.leader = leader;
    this.history = history;
    this.finder = finder;
  }

  void stream(WatchJobsRequest request, ResponseStream<JobEvent> stream)
      throws InterruptedException {
    Set<JobName> open =
        new HashSet<>(JobFields.each("jobIds", request.getJobIdsList(), JobName::read));
    boolean named = !open.isEmpty();
    Set<Long> ids = new HashSet<>();
    Set<String> owners = JobFields.each("owners", request.getOwnersList(), JobFields::text);
    Committed committed = leader.committed();
    List<Job> dropped = resolve(open, ids, committed);
    long sent = start(request, committed);
    checkKept(sent, named);
    stream.accept();
    List<Job> seen = List.of();
    while (true) {
      List<Job> active = active(ids, committed);
      // While every named job is as it was, other jobs' commits need no query.
      boolean unchanged = named && active.size() == ids.size() && active.equals(seen);
      while (sent < committed.lastChange() && !unchanged) {
        List<JobEvent> events =
            history.events(ids, owners, sent + 1, committed.lastChange(), EVENTS_PER_READ);
        checkKept(sent, named);
        for (JobEvent event : events) {
          stream.send(event);
        }
        sent =
            events.size() < EVENTS_PER_READ
                ? committed.lastChange()
                : Long.parseLong(events.getLast().getCursor());
      }
      for (Job task : dropped) {
        if (owners.isEmpty() || owners.contains(task.spec().owner())) {
          stream.send(event(task, committed));
        }
      }
      if (named && open.isEmpty() && active.isEmpty()) {
        return;
      }
      seen = active;
      committed = leader.next(committed);
      stream.checkOpen();
      dropped = resolve(open, ids, committed);
    }
  }

  /**
   * Moves the names that no longer wait in an array to the ids, and returns the tasks among them
   * that ended without becoming jobs.
   */
  private List<Job> resolve(Set<JobName> open, Set<Long> ids, Committed committed) {
    JobTable active = committed.snapshot().jobs();
    Set<JobName> ripe =
        open.stream().filter(name -> !name.waitsIn(active)).collect(Collectors.toSet());
    open.removeAll(ripe);
    List<Job> dropped = new ArrayList<>();
    for (Job job : finder.find(ripe, active)) {
      if (JobFinder.isStandIn(job)) {
        dropped.add(job);
      } else {
        ids.add(job.id());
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

  private static List<Job> active(Set<Long> ids, Committed committed) {
    JobTable table = committed.snapshot().jobs();
    return ids.stream().flatMap(id -> Stream.ofNullable(table.get(id))).toList();
  }
}
