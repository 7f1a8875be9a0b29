package dev.allot.nodes.leader;

import dev.allot.nodes.spi.DriverSource;
import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import dev.allot.platform.lease.TermListener;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a term while this replica holds the lease. At other times every call is UNAVAILABLE. */
public final class NodeLeader implements TermListener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeLeader.class);
  private static final long TICK_MILLIS = 250;
  private static final long NO_EPOCH = 0;

  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("node-leader").daemon().factory());
  private final LongFunction<NodeTerm> terms;
  private final LongConsumer resign;
  private final List<DriverSource> drivers;
  private long epoch = NO_EPOCH;
  private volatile @Nullable ActiveTerm serving;

  /**
   * Starts as a standby.
   *
   * @param terms loads the term of an epoch
   * @param resign gives up an epoch that cannot go on
   */
  public NodeLeader(LongFunction<NodeTerm> terms, LongConsumer resign, List<DriverSource> drivers) {
    this.drivers = drivers;
    this.terms = terms;
    this.resign = resign;
    Future<?> _ =
        thread.scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  public <T> T call(Function<NodeTerm, T> step) {
    return serving().call(step);
  }

  public void run(Consumer<NodeTerm> step) {
    call(
        term -> {
          step.accept(term);
          return true;
        });
  }

  /** Joins a gRPC call that streams both ways to the present term. */
  public <Q, A> StreamObserver<Q> stream(
      StreamObserver<A> answers, BiFunction<NodeTerm, StreamSender<A>, StreamReceiver<Q>> open) {
    return serving().stream(answers, open);
  }

  @Override
  public synchronized void termBegan(long newEpoch) {
    epoch = newEpoch;
    thread.execute(() -> load(newEpoch));
  }

  @Override
  public synchronized void termEnded() {
    epoch = NO_EPOCH;
    ActiveTerm ended = serving;
    serving = null;
    if (ended != null) {
      ended.end();
    }
  }

  @Override
  public void close() {
    termEnded();
    thread.shutdownNow();
  }

  private void load(long newEpoch) {
    try {
      ActiveTerm loaded = new ActiveTerm(terms.apply(newEpoch), () -> resign.accept(newEpoch));
      synchronized (this) {
        if (epoch == newEpoch) {
          try {
            drivers.forEach(driver -> loaded.begin(driver, newEpoch));
          } catch (RuntimeException failure) {
            loaded.end();
            throw failure;
          }
          serving = loaded;
          LOG.info("This node service leads, with epoch {}.", newEpoch);
        }
      }
    } catch (RuntimeException failure) {
      LOG.warn("Cannot load the inventory, and will try again: {}", failure.toString());
      resign.accept(newEpoch);
    }
  }

  private void tick() {
    ActiveTerm current = serving;
    if (current != null) {
      current.tick();
    }
  }

  private ActiveTerm serving() {
    ActiveTerm current = serving;
    if (current == null) {
      throw ActiveTerm.notLeading();
    }
    return current;
  }
}
