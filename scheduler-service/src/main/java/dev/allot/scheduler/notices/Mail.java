package dev.allot.scheduler.notices;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.v1.JobEvent;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.history.History;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.messages.JobMessages;
import dev.allot.slurm.values.MailEvent;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Mails the changes that jobs asked to be told of. */
final class Mail implements Outlet {
  private static final Logger LOG = LoggerFactory.getLogger(Mail.class);
  private static final String LONGEST_ANSWER_MILLIS = "30000";

  private final URI server;
  private final String sender;
  private final Leader leader;
  private final History history;
  private final Contents contents;
  private final Cursors cursors;
  private final Session session;

  Mail(
      URI server,
      String sender,
      Leader leader,
      History history,
      Contents contents,
      Cursors cursors) {
    this.leader = leader;
    this.server = server;
    this.sender = sender;
    this.history = history;
    this.contents = contents;
    this.cursors = cursors;
    Properties properties = new Properties();
    String prefix = "mail." + server.getScheme() + ".";
    List.of("connectiontimeout", "timeout", "writetimeout")
        .forEach(name -> properties.put(prefix + name, LONGEST_ANSWER_MILLIS));
    properties.put(prefix + "sendpartial", "true");
    // A password never travels in the clear.
    properties.put("mail.smtp.starttls.required", Boolean.toString(server.getUserInfo() != null));
    properties.put("mail.from", sender);
    this.session = Session.getInstance(properties);
  }

  @Override
  public void deliver(List<JobEvent> events, Consumer<JobEvent> done) throws IOException {
    Map<String, dev.allot.engine.jobs.Job> jobs =
        history.jobs(events.stream().map(event -> Long.valueOf(event.getJobId())).toList()).stream()
            .collect(Collectors.toMap(job -> Long.toString(job.id()), job -> job));
    for (JobEvent event : events) {
      dev.allot.engine.jobs.Job job = jobs.get(event.getJobId());
      Invocation invocation =
          job == null ? Invocation.getDefaultInstance() : contents.invocation(job);
      if (job != null && !invocation.getMailType().isEmpty()) {
        Optional<Notice> notice =
            notice(event, job, MailEvent.parse(invocation.getMailType(), _ -> {}));
        if (notice.isPresent()) {
          send(
              notice.get(),
              invocation.getMailUser().isEmpty() ? job.spec().owner() : invocation.getMailUser(),
              job.label());
          done.accept(event);
        }
      }
    }
    done.accept(events.getLast());
  }

  /** An array as a whole begins with its first task. */
  private Optional<Notice> notice(
      JobEvent event, dev.allot.engine.jobs.Job job, Set<MailEvent> wanted) {
    boolean byTask = wanted.contains(MailEvent.ARRAY_TASKS);
    boolean running = event.getState() == dev.allot.api.v1.JobState.JOB_STATE_RUNNING;
    boolean told =
        job.array() != null
            ? !byTask && !running
            : job.task() == null
                || byTask
                || (running && event.getAttempt() == 1 && cursors.isFirstTask(job));
    return told
        ? Notice.of(
            event,
            cursors.stateBefore(event),
            JobMessages.view(job, leader.snapshot(), Timestamps.toMillis(event.getTime())).build(),
            wanted)
        : Optional.empty();
  }

  /** An address that the server refuses for good must not hold up everyone else's mail. */
  private void send(Notice notice, String to, String job) throws IOException {
    try (Transport transport = session.getTransport(server.getScheme())) {
      MimeMessage message = new MimeMessage(session);
      message.setFrom(sender);
      message.setRecipients(
          jakarta.mail.Message.RecipientType.TO, String.join(",", Recipients.of(to, sender)));
      message.setHeader("Auto-Submitted", "auto-generated");
      message.setSubject(notice.subject(), "UTF-8");
      message.setText(notice.body(), "UTF-8");
      String[] login =
          server.getUserInfo() == null ? new String[0] : server.getUserInfo().split(":", 2);
      transport.connect(
          server.getHost(),
          server.getPort(),
          login.length > 0 ? login[0] : null,
          login.length > 1 ? login[1] : null);
      transport.sendMessage(message, message.getAllRecipients());
    } catch (MessagingException e) {
      if (!isFinal(e)) {
        throw new IOException(e.getMessage(), e);
      }
      LOG.warn("The mail for job {} was refused: {}", job, e.getMessage());
    }
  }

  private static boolean isFinal(MessagingException failure) {
    return failure instanceof AddressException
        || (failure instanceof SendFailedException refused
            && Stream.of(refused.getInvalidAddresses(), refused.getValidSentAddresses())
                .anyMatch(some -> some != null && some.length > 0))
        || (failure instanceof SMTPSendFailedException refused
            && refused.getCommand().equals(".")
            && refused.getReturnCode() >= 500);
  }
}
