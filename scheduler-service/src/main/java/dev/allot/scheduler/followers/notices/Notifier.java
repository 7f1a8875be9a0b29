package dev.allot.scheduler.followers.notices;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.allot.api.v1.JobEvent;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.store.history.History;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/**
 * While this replica leads, carries committed changes down each channel, at least once and in
 * order.
 */
@Component
class Notifier implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
  private static final int CHANGES_PER_DELIVERY = 500;
  private static final Duration NAP = Duration.ofMillis(500);
  private static final Duration LONGEST_NAP = Duration.ofMinutes(1);

  private final Leader leader;
  private final History history;
  private final Cursors cursors;
  private final Map<String, Optional<NoticeChannel>> channels;
  private final MeterRegistry meters;
  private final TaskRunner tasks = new TaskRunner();
  private volatile boolean running;

  Notifier(
      NoticeSettings settings,
      Leader leader,
      History history,
      Contents contents,
      DataSource database,
      MeterRegistry meters) {
    this.leader = leader;
    this.history = history;
    this.cursors = new Cursors(database);
    this.meters = meters;
    this.channels =
        Map.of(
            "mail",
                Optional.ofNullable(settings.smtp())
                    .map(
                        server ->
                            new MailChannel(
                                server,
                                settings.mailFrom(),
                                leader,
                                history,
                                contents,
                                cursors,
                                new MailQueue(database))),
            "webhook",
                Optional.ofNullable(settings.webhook())
                    .map(address -> new WebhookChannel(address, settings.webhookSecret())));
  }

  /** A new channel's place is taken before any job can be submitted. */
  @Override
  public int getPhase() {
    return 0;
  }

  @Override
  public void start() {
    running = true;
    channels.forEach(
        (name, channel) -> {
          if (channel.isPresent()) {
            cursors.noteOn(name);
            Thread.ofVirtual().name("notices-" + name).start(() -> run(name, channel.get()));
          } else {
            tasks.every(
                Duration.ofSeconds(10),
                "That notices are off is not yet noted",
                () -> leader.epochIfLeading().ifPresent(_ -> cursors.noteOff(name)));
          }
        });
  }

  @Override
  public void stop() {
    running = false;
    tasks.close();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  private void run(String name, NoticeChannel channel) {
    AtomicLong behind = new AtomicLong();
    Gauge.builder("allot.notices.behind", behind::get)
        .tag("channel", name)
        .description("Changes that have yet to be looked at or delivered")
        .register(meters);
    Duration nap = NAP;
    long epoch = 0;
    for (long told = -1; running; ) {
      try {
        Optional<Committed> committed = leader.committedIfLeading();
        if (committed.isEmpty()) {
          behind.set(0);
        } else {
          long present = leader.epochIfLeading().orElse(epoch);
          if (present != epoch) {
            cursors.noteOn(name);
            epoch = present;
          }
          long last = committed.get().lastChange();
          told = last > told ? cursors.of(name) : told;
          List<JobEvent> events =
              last > told
                  ? history.events(Set.of(), Set.of(), told + 1, last, CHANGES_PER_DELIVERY)
                  : List.of();
          behind.set((events.isEmpty() ? 0 : last - told) + channel.kept());
          if (!events.isEmpty()) {
            channel.deliver(
                events, event -> cursors.advance(name, Long.parseLong(event.getCursor())));
          }
          boolean sent = channel.sendKept();
          nap = NAP;
          if (sent || !events.isEmpty()) {
            continue;
          }
        }
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        return;
      } catch (IOException | RuntimeException failure) {
        if (nap.equals(NAP) && running) {
          LOG.warn("Notices by {} wait, and will be tried again: {}", name, failure.toString());
        }
        nap = Comparators.min(nap.multipliedBy(2), LONGEST_NAP);
      }
      Uninterruptibles.sleepUninterruptibly(nap);
    }
  }
}
