package dev.allot.scheduler.followers.crontabs;

import dev.allot.api.v1.Crontab;
import dev.allot.api.v1.CrontabEntry;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.store.history.History;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.stereotype.Component;

/**
 * While this replica leads, queues each crontab's jobs again once they have ended. It compares the
 * tables with the queue, so an end that it has missed, or a refusal, is made good in a later round.
 */
@Component
@DependsOnDatabaseInitialization
class CronRunner {
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final String DISABLED = "#DISABLED: ";

  private final CrontabTable table;
  private final Leader leader;
  private final History history;
  private final InstantSource clock;

  CronRunner(
      CrontabTable table, Leader leader, History history, InstantSource clock, TaskRunner tasks) {
    this.table = table;
    this.leader = leader;
    this.history = history;
    this.clock = clock;
    tasks.every(
        PAUSE,
        "The jobs of crontabs are not queued again",
        () -> {
          if (leader.committedIfLeading().isPresent()) {
            table.all().forEach(one -> follow(one.getKey(), one.getValue()));
          }
        });
  }

  private void follow(String owner, Crontab crontab) {
    for (CrontabEntry entry : crontab.getEntriesList()) {
      long id = Long.parseLong(entry.getJobId());
      if (leader.snapshot().jobs().get(id) != null) {
        continue;
      }
      Job job = history.jobs(List.of(id)).stream().findFirst().orElse(null);
      Instant now = clock.instant();
      // Even if the clock has been set back, the time that has just been served is not served
      // again.
      Optional<Instant> next =
          job == null || job.state() == JobState.CANCELLED
              ? Optional.empty()
              : CronSchedule.next(
                  entry.getSchedule(),
                  Collections.max(
                      List.of(now, Instant.ofEpochMilli(job.spec().timing().beginMillis()))),
                  ZoneId.of(crontab.getTimeZone()));
      if (job == null || next.isEmpty()) {
        disable(owner, entry);
      } else {
        leader.offer(
            List.of(
                new Event.Control(
                    id,
                    new Requester(owner, false, false),
                    new Event.Rerun(job.attempt(), next.get().toEpochMilli()))));
      }
    }
  }

  /** As in Slurm, the entry of a cancelled job becomes a comment. */
  private void disable(String owner, CrontabEntry entry) {
    table
        .find(owner)
        .filter(present -> present.getEntriesList().contains(entry))
        .ifPresent(
            present -> {
              String[] lines = present.getText().split("\n", -1);
              lines[entry.getLine() - 1] = DISABLED + lines[entry.getLine() - 1];
              table.change(
                  owner,
                  present,
                  present.toBuilder()
                      .setText(String.join("\n", lines))
                      .removeEntries(present.getEntriesList().indexOf(entry))
                      .build());
            });
  }
}
