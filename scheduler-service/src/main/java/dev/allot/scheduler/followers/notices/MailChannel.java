package dev.allot.scheduler.followers.notices;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobState;
import dev.allot.engine.model.jobs.Job;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.mapping.JobMessages;
import dev.allot.scheduler.store.history.History;
import dev.allot.slurm.values.MailEvent;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Writes the mail that jobs asked for, and has it sent. */
final class MailChannel implements NoticeChannel {

  private final String sender;
  private final Leader leader;
  private final History history;
  private final Contents contents;
  private final Cursors cursors;
  private final MailQueue mailQueue;
  private final MailSender mailSender;

  MailChannel(
      URI server,
      String sender,
      Leader leader,
      History history,
      Contents contents,
      Cursors cursors,
      MailQueue mailQueue) {
    this.leader = leader;

    this.sender = sender;
    this.history = history;
    this.contents = contents;
    this.cursors = cursors;
    this.mailQueue = mailQueue;
    this.mailSender = new MailSender(server, sender, mailQueue);
  }

  @Override
  public boolean sendKept() throws IOException {
    return mailSender.makeRound();
  }

  @Override
  public long kept() {
    return mailQueue.count();
  }

  @Override
  public void deliver(List<JobEvent> events, Consumer<JobEvent> done) {
    Map<String, Job> jobs =
        history.jobs(events.stream().map(event -> Long.valueOf(event.getJobId())).toList()).stream()
            .collect(Collectors.toMap(job -> Long.toString(job.id()), job -> job));
    for (JobEvent event : events) {
      Job job = jobs.get(event.getJobId());
      Invocation invocation =
          job == null ? Invocation.getDefaultInstance() : contents.invocation(job);
      if (job != null && !invocation.getMailType().isEmpty()) {
        Optional<MailText> notice =
            notice(event, job, MailEvent.parse(invocation.getMailType(), _ -> {}));
        if (notice.isPresent()) {
          String to =
              invocation.getMailUser().isEmpty() ? job.spec().owner() : invocation.getMailUser();
          mailQueue.add(
              new MailQueue.Letter(
                  Long.parseLong(event.getCursor()),
                  job.label(),
                  job.spec().owner(),
                  Recipients.of(to, sender),
                  notice.get()));
          done.accept(event);
        }
      }
    }
    done.accept(events.getLast());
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
                || (running && event.getAttempt() == 1 && cursors.isFirstTask(job));
    return told
        ? MailText.of(
            event,
            cursors.stateBefore(event),
            JobMessages.view(job, leader.snapshot(), Timestamps.toMillis(event.getTime())).build(),
            wanted)
        : Optional.empty();
  }
}
