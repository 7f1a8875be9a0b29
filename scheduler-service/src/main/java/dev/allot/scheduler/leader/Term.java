package dev.allot.scheduler.leader;

import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.commit.Command;
import dev.allot.scheduler.commit.CommitLoop;
import dev.allot.scheduler.commit.Committed;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/**
 * One unbroken period in which this replica leads. It has the writer's thread, the commands that
 * wait for it, and what it last committed.
 */
final class Term {
  private static final Logger LOG = LoggerFactory.getLogger(Term.class);

  private static final long LONGEST_NAP_MILLIS = 1000;

  /** A committed state, and a latch that opens when it is no longer the latest. */
  private record Edition(Committed committed, CountDownLatch superseded) {}

  private final long epoch;
  private final InstantSource clock;
  private final WriterMetrics metrics;
  private final Consumer<String> trouble;

  /** Bounded by its producers: clients by the leader's permits, nodes by what they run. */
  private final CommandQueue commands = new CommandQueue(System::nanoTime);

  private volatile @Nullable Edition latest;
  private volatile boolean over;

  Term(long epoch, InstantSource clock, WriterMetrics metrics, Consumer<String> trouble) {
    this.trouble = trouble;
    this.epoch = epoch;
    this.clock = clock;
    this.metrics = metrics;
  }

  long epoch() {
    return epoch;
  }

  /** Recovers, and then runs batches on this thread until the term ends or a batch fails. */
  void run(Function<Consumer<Committed>, CommitLoop> recovery, Runnable nodeLink) {
    Thread link = Thread.ofVirtual().name("node-link").unstarted(nodeLink);
    try {
      CommitLoop loop = recovery.apply(this::publish);
      link.start();

      while (!over) {
        long nap = Math.clamp(loop.wakeMillis() - clock.millis(), 0, LONGEST_NAP_MILLIS);
        CommandQueue.Round round = commands.gather(Duration.ofMillis(nap));
        if (!round.commands().isEmpty() || loop.isDue(clock.millis())) {
          metrics.batch(() -> loop.run(round.commands(), round::takes, clock.millis()));
          round.finish();
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException failure) {
      if (failure instanceof DataAccessException || failure instanceof TransactionException) {
        trouble.accept(ApiErrors.outage(failure) + " ");
      }
      if (!over) {
        LOG.error("The writer stopped, and will recover from the database", failure);
      }
    } finally {
      link.interrupt();
      end();
    }
  }

  void end() {
    over = true;
    commands.drain().forEach(command -> command.answer().cancel(false));
  }

  void post(Command command) {
    post(CommandQueue.SYSTEM, command);
  }

  void post(String sender, Command command) {
    commands.post(sender, command);
    if (over) {
      end();
    }
  }

  /** Null while recovering, and once the term is over. */
  @Nullable Committed committed() {
    Edition edition = latest;
    return edition == null || over ? null : edition.committed();
  }

  /** Waits for a while, or until something newer than {@code seen} is committed. */
  void awaitNewer(Committed seen, Duration longest) throws InterruptedException {
    Edition edition = latest;
    if (edition != null && edition.committed().equals(seen)) {
      boolean _ = edition.superseded().await(longest.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void publish(Committed committed) {
    Edition before = latest;
    latest = new Edition(committed, new CountDownLatch(1));
    if (before != null) {
      before.superseded().countDown();
    }
  }
}
