package dev.allot.scheduler.followers.notices;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobState;
import dev.allot.engine.model.jobs.Job;
import dev.allot.mapping.JobAttributes;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.mapping.JobMessages;
import dev.allot.scheduler.store.history.History;
import dev.allot.slurm.values.MailEvent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes the mail that jobs asked for, and puts it in the queue for {@link MailSender}. */
final class MailChannel implements NoticeChannel {

  private final String sender;
  private final Leader leader;
  private final History history;
  private final Contents contents;

  private final MailQueue mailQueue;

  MailChannel(
      String sender, Leader leader, History history, Contents contents, MailQueue mailQueue) {

    this.leader = leader;

    this.sender = sender;
    this.history = history;
    this.contents = contents;

    this.mailQueue = mailQueue;
  }

  @Override
  public void deliver(List<JobEvent> events) {
    Map<String, Job> jobs =
        history.jobs(events.stream().map(event -> Long.valueOf(event.getJobId())).toList()).stream()
            .collect(Collectors.toMap(job -> Long.toString(job.id()), job -> job));
    for (JobEvent event : events) {
      Job job = jobs.get(event.getJobId());
      if (job == null) {
        continue;
      }
      // What was submitted holds until an update replaces it.
      Invocation invocation = contents.invocation(job);
      dev.allot.api.v1.Job.Builder updated = JobAttributes.unpack(job.spec());
      String types = updated.hasMailType() ? updated.getMailType() : invocation.getMailType();
      String address = updated.hasMailUser() ? updated.getMailUser() : invocation.getMailUser();
      if (!types.isEmpty()) {
        Optional<MailText> notice = notice(event, job, MailEvent.parse(types, _ -> {}));
        if (notice.isPresent()) {
          String to = address.isEmpty() ? job.spec().owner() : address;
          mailQueue.add(
              new MailQueue.Letter(
                  Long.parseLong(event.getCursor()),
                  job.label(),
                  job.spec().owner(),
                  Recipients.of(to, sender),
                  notice.get()));
        }
      }
    }
  }

  /** An array as a whole begins with its first task. */
  private Optional<MailText> notice(JobEvent event, Job job, Set<MailEvent> wanted) {
    boolean byTask = wanted.contains(MailEvent.ARRAY_TASKS);
    boolean running = event.getState() == JobState.JOB_STATE_RUNNING;
    boolean told =
        job.array() != null
            ? !byTask && !running
            : job.task() == null
                || byTask
                || (running && event.getAttempt() == 1 && history.isFirstTask(job));
    return told
        ? MailText.of(
            event,
            history.stateBefore(event).orElse(JobState.JOB_STATE_UNSPECIFIED),
            JobMessages.view(job, leader.snapshot(), Timestamps.toMillis(event.getTime())).build(),
            wanted)
        : Optional.empty();
  }
}
