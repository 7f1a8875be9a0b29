package dev.allot.scheduler.followers.crontabs;

import com.google.common.collect.Lists;
import dev.allot.api.v1.Crontab;
import dev.allot.api.v1.CrontabEntry;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.commit.Answer;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.store.history.History;
import dev.allot.slurm.Printable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.stereotype.Component;

/**
 * While this replica leads, queues each crontab's jobs again once they have ended. It compares the
 * tables with the queue, so an end that it has missed, or a refusal, is made good in a later round.
 */
@Component
@DependsOnDatabaseInitialization
public class CronRunner {
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final String DISABLED = "#DISABLED: ";
  private static final int RERUNS_AT_ONCE = 1000;

  /** The refusals that trying again will not mend. */
  private static final Set<Outcome.Kind> LASTING =
      Set.of(Outcome.Kind.INVALID, Outcome.Kind.DENIED, Outcome.Kind.NOT_FOUND);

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
            follow();
          }
        });
  }

  /** An entry whose job has ended, and what queues it again. */
  private record Due(String owner, CrontabEntry entry, Event.Control rerun) {}

  /** Disables at once the entries whose jobs this owner has cancelled. */
  public void catchUp(String owner) {
    table
        .find(owner)
        .ifPresent(
            crontab -> {
              List<Due> _ = due(owner, crontab);
            });
  }

  private void follow() {
    List<Due> due = new ArrayList<>();
    table.all().forEach(one -> due.addAll(due(one.getKey(), one.getValue())));
    for (List<Due> chunk : Lists.partition(due, RERUNS_AT_ONCE)) {
      List<Answer> answers = leader.offer(chunk.stream().<Event>map(Due::rerun).toList());
      for (int item = 0; item < chunk.size(); item++) {
        settle(chunk.get(item), answers.get(item));
      }
    }
  }

  private List<Due> due(String owner, Crontab crontab) {
    return crontab.getEntriesList().stream()
        .flatMap(entry -> due(owner, entry, ZoneId.of(crontab.getTimeZone())).stream())
        .toList();
  }

  private Optional<Due> due(String owner, CrontabEntry entry, ZoneId zone) {
    long id = Long.parseLong(entry.getJobId());
    if (leader.snapshot().jobs().get(id) != null) {
      return Optional.empty();
    }
    Job job = history.jobs(List.of(id)).stream().findFirst().orElse(null);
    if (job == null || job.state() == JobState.CANCELLED) {
      disable(owner, entry, "");
      return Optional.empty();
    }
    // Even if the clock has been set back, a time is not served twice.
    Instant after =
        Collections.max(
            List.of(clock.instant(), Instant.ofEpochMilli(job.spec().timing().beginMillis())));
    Optional<Instant> next = CronSchedule.next(entry.getSchedule(), after, zone);
    if (next.isEmpty()) {
      disable(owner, entry, "Its time does not come again.");
    }
    return next.map(
        time ->
            new Due(
                owner,
                entry,
                new Event.Control(
                    id,
                    new Requester(owner, false, false),
                    new Event.Rerun(job.attempt(), time.toEpochMilli()))));
  }

  private void settle(Due due, Answer answer) {
    if (answer instanceof Answer.Refused(Outcome.Refused refusal)) {
      if (LASTING.contains(refusal.kind())) {
        disable(due.owner(), due.entry(), refusal.message());
      }
    } else if (table
        .find(due.owner())
        .filter(present -> present.getEntriesList().contains(due.entry()))
        .isEmpty()) {
      // Its owner removed it in the meantime, and found no waiting job to cancel.
      leader.offer(
          List.of(
              new Event.Control(
                  due.rerun().jobId(),
                  new Requester(due.owner(), false, false),
                  Event.Verb.CANCEL)));
    }
  }

  /**
   * As in Slurm, the entry of a cancelled job becomes a comment. So does one that cannot run again.
   */
  private void disable(String owner, CrontabEntry entry, String reason) {
    table
        .find(owner)
        .filter(present -> present.getEntriesList().contains(entry))
        .ifPresent(
            present -> {
              String[] lines = present.getText().split("\n", -1);
              lines[entry.getLine() - 1] =
                  DISABLED
                      + lines[entry.getLine() - 1]
                      + (reason.isEmpty() ? "" : " # " + Printable.line(reason));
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
