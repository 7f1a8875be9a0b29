package dev.allot.scheduler.leader;

import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.commit.Command;
import dev.allot.scheduler.commit.CommitLoop;
import dev.allot.scheduler.commit.Committed;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/** One spell of leadership: the writer's thread, its queue, and what it has committed. */
final class Term {
  private static final Logger LOG = LoggerFactory.getLogger(Term.class);
  private static final int COMMANDS_PER_BATCH = 5000;
  private static final long LONGEST_NAP_MILLIS = 1000;

  /** A committed state, and a latch that opens when it is no longer the latest. */
  private record Edition(Committed committed, CountDownLatch superseded) {}

  private final long epoch;
  private final InstantSource clock;
  private final WriterMetrics metrics;
  private final Consumer<String> trouble;

  /** Bounded by its producers: clients by the leader's permits, nodes by what they run. */
  private final BlockingQueue<Command> commands = new LinkedBlockingQueue<>();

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
        List<Command> batch = gather(nap);
        if (!batch.isEmpty() || loop.isDue(clock.millis())) {
          metrics.batch(() -> loop.run(batch, clock.millis()));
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
    for (Command command = commands.poll(); command != null; command = commands.poll()) {
      command.answer().cancel(false);
    }
  }

  void post(Command command) {
    commands.add(command);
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

  private List<Command> gather(long napMillis) throws InterruptedException {
    List<Command> batch = new ArrayList<>();
    Command first = commands.poll(napMillis, TimeUnit.MILLISECONDS);
    if (first != null) {
      batch.add(first);
      commands.drainTo(batch, COMMANDS_PER_BATCH - 1);
    }
    return batch;
  }

  private void publish(Committed committed) {
    Edition before = latest;
    latest = new Edition(committed, new CountDownLatch(1));
    if (before != null) {
      before.superseded().countDown();
    }
  }
}
