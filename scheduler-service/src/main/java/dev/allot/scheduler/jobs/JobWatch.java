package dev.allot.scheduler.jobs;

import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.WatchJobsRequest;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobTable;
import dev.allot.platform.calls.ResponseStream;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.history.History;
import dev.allot.scheduler.leader.Leader;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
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

  JobWatch(Leader leader, History history) {
    this.leader = leader;
    this.history = history;
  }

  void stream(WatchJobsRequest request, ResponseStream<JobEvent> stream)
      throws InterruptedException {
    Set<Long> ids = JobFields.each("jobIds", request.getJobIdsList(), JobFields::id);
    Set<String> owners = JobFields.each("owners", request.getOwnersList(), JobFields::text);
    requireKnown(ids);
    Committed committed = leader.committed();
    long sent = start(request, committed);
    stream.accept();
    List<Job> seen = List.of();
    while (true) {
      List<Job> active = active(ids, committed);
      // While every named job is as it was, other jobs' commits need no query.
      boolean unchanged = !ids.isEmpty() && active.size() == ids.size() && active.equals(seen);
      while (sent < committed.lastChange() && !unchanged) {
        List<JobEvent> events =
            history.events(ids, owners, sent + 1, committed.lastChange(), EVENTS_PER_READ);
        for (JobEvent event : events) {
          stream.send(event);
        }
        sent =
            events.size() < EVENTS_PER_READ
                ? committed.lastChange()
                : Long.parseLong(events.getLast().getCursor());
      }
      if (!ids.isEmpty() && active.isEmpty()) {
        return;
      }
      seen = active;
      committed = leader.next(committed);
      stream.checkOpen();
    }
  }

  private void requireKnown(Set<Long> ids) {
    SortedSet<Long> unknown = new TreeSet<>(ids);
    active(ids, leader.committed()).forEach(job -> unknown.remove(job.id()));
    if (!unknown.isEmpty()) {
      history.jobs(unknown).forEach(job -> unknown.remove(job.id()));
    }
    if (!unknown.isEmpty()) {
      throw JobReader.noSuchJob(unknown.first());
    }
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
