package dev.allot.scheduler.links.accounting;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.internal.v1.LedgerServiceGrpc;
import dev.allot.api.internal.v1.RecordChargesRequest;
import dev.allot.scheduler.commit.Outbox;
import dev.allot.scheduler.links.ServiceChannels;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Runs the outbox relay: soon after each commit with charges, and every second in any case. */
@Component
public class ChargeSender implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(ChargeSender.class);
  private static final int DELIVERIES_PER_DRAIN = 10;

  /** A delivery costs as much as running a short job does, so a flood of them shares one. */
  private static final Duration GATHERING = Duration.ofMillis(250);

  private final OutboxRelay relay;

  /** Fair, so that a relay with a backlog does not keep a drain waiting. */
  private final Lock turn = new ReentrantLock(true);

  private final Semaphore mail = new Semaphore(0);
  private volatile boolean running;
  private volatile boolean failing;
  private volatile long emptyNanos = System.nanoTime();

  ChargeSender(Outbox outbox, ServiceChannels peers, MeterRegistry meters) {
    relay = new OutboxRelay(outbox, charges -> record(peers, charges));
    Gauge.builder("allot.outbox.failing", () -> failing ? 1 : 0)
        .description("1 while charges cannot be delivered to the accounting service")
        .register(meters);
    Gauge.builder("allot.outbox.lag", () -> lag().toSeconds())
        .baseUnit("seconds")
        .description("For how long the outbox has not been seen empty")
        .register(meters);
  }

  /** For how long the outbox has not been seen empty. It is looked at every second. */
  public Duration lag() {
    return Duration.ofNanos(System.nanoTime() - emptyNanos);
  }

  /** Says that the outbox has something new. */
  public void wake() {
    mail.release();
  }

  /** Delivers what is waiting, on this thread. A long backlog is left to the relay. */
  public void drain() {
    int deliveries = 1;
    while (deliver() && deliveries < DELIVERIES_PER_DRAIN) {
      deliveries++;
    }
  }

  @Override
  public void start() {
    running = true;
    Thread.ofVirtual().name("outbox").start(this::run);
  }

  @Override
  public void stop() {
    running = false;
    wake();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  private static void record(ServiceChannels peers, List<Charge> charges) {
    RecordChargesRequest request = RecordChargesRequest.newBuilder().addAllCharges(charges).build();
    peers
        .accounting()
        .call(
            LedgerServiceGrpc::newBlockingStub,
            peers.identity(),
            stub -> stub.recordCharges(request));
  }

  private boolean deliver() {
    turn.lock();
    try {
      return relay.deliver();
    } finally {
      turn.unlock();
    }
  }

  private void run() {
    while (running) {
      mail.drainPermits();
      try {
        boolean more = deliver();
        if (failing) {
          LOG.info("Charges reach the accounting service again");
          failing = false;
        }
        if (!more) {
          emptyNanos = System.nanoTime();
          Uninterruptibles.sleepUninterruptibly(GATHERING);
          boolean _ = Uninterruptibles.tryAcquireUninterruptibly(mail, Duration.ofSeconds(1));
        }
      } catch (RuntimeException failure) {
        if (!failing && running) {
          LOG.warn("Charges wait in the outbox: {}", failure.getMessage());
          failing = true;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
      }
    }
  }
}
