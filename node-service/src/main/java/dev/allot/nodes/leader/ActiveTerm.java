package dev.allot.nodes.leader;

import dev.allot.nodes.spi.DriverSource;
import dev.allot.nodes.spi.streams.GrpcStreamSender;
import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Guards a {@link NodeTerm} with a lock, so that many threads can use it. It closes the term's
 * streams when the term ends.
 */
final class ActiveTerm {
  private static final Logger LOG = LoggerFactory.getLogger(ActiveTerm.class);

  /** Fair, so that a tick never overtakes the heartbeats that were waiting before it. */
  private final Lock turn = new ReentrantLock(true);

  private final Set<StreamSender<?>> links = ConcurrentHashMap.newKeySet();
  private final NodeTerm term;
  private final Runnable resign;
  private final Queue<Runnable> driverStops = new ConcurrentLinkedQueue<>();
  private volatile boolean ended;
  private long lastTickNanos = System.nanoTime();

  ActiveTerm(NodeTerm term, Runnable resign) {
    this.term = term;
    this.resign = resign;
  }

  static StatusRuntimeException notLeading() {
    return ApiErrors.unavailable("This node service is not the leader now. Try again shortly.");
  }

  <T> T call(Function<NodeTerm, T> step) {
    turn.lock();
    try {
      if (ended) {
        throw notLeading();
      }
      return step.apply(term);
    } catch (StatusRuntimeException refusal) {
      throw refusal;
    } catch (RuntimeException failure) {
      // A write may or may not have been committed, so only a new term knows the inventory.
      LOG.error("The node service gives up its term, and will begin another.", failure);
      end();
      resign.run();
      throw notLeading();
    } finally {
      turn.unlock();
    }
  }

  void begin(DriverSource source, long epoch) {
    DriverSource.Running driver =
        source.begin(epoch, step -> runUnlessEnded(() -> step.accept(term.driverEvents())));
    term.add(driver);
    driverStops.add(driver::stop);
    if (ended) {
      end();
    }
  }

  void tick() {
    long now = System.nanoTime();
    long elapsedMillis = TimeUnit.NANOSECONDS.toMillis(now - lastTickNanos);
    lastTickNanos = now;
    runUnlessEnded(() -> term.tick(elapsedMillis));
  }

  <Q, A> StreamObserver<Q> stream(
      StreamObserver<A> answers, BiFunction<NodeTerm, StreamSender<A>, StreamReceiver<Q>> open) {
    GrpcStreamSender<A> link = new GrpcStreamSender<>(answers);
    StreamReceiver<Q> inbox = call(current -> open.apply(current, link));
    links.add(link);
    link.whenOver(() -> links.remove(link));
    if (ended) {
      link.close(notLeading());
    }
    return new StreamObserver<>() {
      @Override
      public void onNext(Q message) {
        runUnlessEnded(
            () -> {
              // Its sender may have opened another stream since, which this one must not replace.
              if (!link.isAbandoned()) {
                inbox.onMessage(message);
              }
            });
      }

      @Override
      public void onError(Throwable error) {
        runUnlessEnded(inbox::onClosed);
      }

      @Override
      public void onCompleted() {
        runUnlessEnded(inbox::onClosed);
        link.complete();
      }
    };
  }

  /** Does not wait for a turn, which a stalled write may hold. */
  void end() {
    ended = true;
    links.forEach(link -> link.close(notLeading()));
    for (Runnable stop = driverStops.poll(); stop != null; stop = driverStops.poll()) {
      stop.run();
    }
  }

  private void runUnlessEnded(Runnable step) {
    try {
      call(
          _ -> {
            step.run();
            return true;
          });
    } catch (StatusRuntimeException refusal) {
      if (!ended) {
        throw refusal;
      }
    }
  }
}
