package dev.allot.scheduler.followers.notices;

import dev.allot.platform.background.Task;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.store.history.ChangeFeed;
import dev.allot.scheduler.store.history.History;
import dev.allot.scheduler.store.history.StoredCursor;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * While this replica leads, sends each committed change by mail and to the webhook, at least once
 * and in order.
 */
@Component
@DependsOnDatabaseInitialization
class Notifier {
  private static final int CHANGES_PER_DELIVERY = 500;
  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final Duration OFF_PAUSE = Duration.ofSeconds(10);

  private final Leader leader;
  private final ChangeFeed feed;
  private final DataSource database;
  private final JdbcClient jdbc;
  private final TaskRunner tasks;
  private final MeterRegistry meters;

  Notifier(
      NoticeSettings settings,
      Leader leader,
      ChangeFeed feed,
      History history,
      Contents contents,
      DataSource database,
      TaskRunner tasks,
      MeterRegistry meters) {
    this.leader = leader;
    this.feed = feed;
    this.database = database;
    this.jdbc = JdbcClient.create(database);
    this.tasks = tasks;
    this.meters = meters;
    URI smtp = settings.smtp();
    if (smtp == null) {
      leaveOff("mail");
    } else {
      MailQueue queue = new MailQueue(database);
      MailSender sender = new MailSender(smtp, settings.mailFrom(), queue);
      AtomicLong unsent = new AtomicLong();
      follow(
          "mail",
          new MailChannel(settings.mailFrom(), leader, history, contents, queue),
          unsent,
          () -> {
            unsent.set(queue.count());
            return unsent.get() > 0 && sender.makeRound();
          });
    }
    URI webhook = settings.webhook();
    if (webhook == null) {
      leaveOff("webhook");
    } else {
      follow(
          "webhook",
          new WebhookChannel(webhook, settings.webhookSecret()),
          new AtomicLong(),
          () -> false);
    }
  }

  private void leaveOff(String name) {
    tasks.every(
        OFF_PAUSE,
        "That notices by " + name + " are off is not yet noted",
        () ->
            leader
                .epochIfLeading()
                .ifPresent(
                    _ ->
                        jdbc.sql(
                                "UPDATE notices SET off_since = coalesce(off_since, now()) WHERE channel = ?")
                            .param(name)
                            .update()));
  }

  /**
   * A new channel begins with the next change. So does one that was off for over an hour, since
   * that was on purpose. A shorter gap means that one replica lacked the setting, and loses
   * nothing.
   */
  private void noteOn(String name) {
    jdbc.sql(
            """
        INSERT INTO notices SELECT ?, greatest(last_change, (SELECT max(id) FROM job_changes)) FROM retention
        ON CONFLICT (channel) DO UPDATE SET off_since = NULL, last_change =
          CASE WHEN notices.off_since < now() - interval '1 hour' THEN excluded.last_change ELSE notices.last_change END
        """)
        .param(name)
        .update();
  }

  /**
   * A new channel takes its place here, before any job can be submitted.
   *
   * @param send sends what the channel has queued. It runs only once the cursor is past that, or a
   *     page that was read again would be sent again
   */
  private void follow(String name, NoticeChannel channel, AtomicLong unsent, Task.Step send) {
    StoredCursor cursor = new StoredCursor("notices", "channel = '" + name + "'", database);
    noteOn(name);
    AtomicLong epoch = new AtomicLong();
    AtomicLong unread = new AtomicLong();
    Gauge.builder("allot.notices.behind", () -> unread.get() + unsent.get())
        .tag("channel", name)
        .description("Changes that have yet to be looked at or delivered")
        .register(meters);
    tasks.repeat(
        PAUSE,
        LONGEST_PAUSE,
        "Notices by " + name + " wait, and will be tried again",
        () -> {
          Optional<Committed> committed = leader.committedIfLeading();
          if (committed.isEmpty()) {
            unread.set(0);
            unsent.set(0);
            return false;
          }
          long present = leader.epochIfLeading().orElse(epoch.get());
          if (present != epoch.get()) {
            noteOn(name);
            epoch.set(present);
          }
          ChangeFeed.Page page =
              cursor.next(
                  feed, committed.get().lastChange(), ChangeFeed.Filter.ALL, CHANGES_PER_DELIVERY);
          unread.set(Math.max(0, committed.get().lastChange() - page.after()));
          if (!page.events().isEmpty()) {
            channel.deliver(page.events());
          }
          boolean more = cursor.advance(page);
          unread.set(Math.max(0, committed.get().lastChange() - page.cursor()));
          return send.run() || more;
        });
  }
}
