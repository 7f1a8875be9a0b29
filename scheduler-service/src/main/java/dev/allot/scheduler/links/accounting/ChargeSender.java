package dev.allot.scheduler.links.accounting;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.internal.v1.LedgerServiceGrpc;
import dev.allot.api.internal.v1.RecordChargesRequest;
import dev.allot.platform.background.Task;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.commit.Outbox;
import dev.allot.scheduler.links.ServiceChannels;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.stereotype.Component;

/** Sends the charges in the outbox to the accounting service, once a second. */
@Component
public class ChargeSender {

  private static final int DELIVERIES_PER_DRAIN = 10;

  /**
   * A delivery costs as much as running a short job does, so all the charges of a second share one.
   */
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final OutboxRelay relay;

  /** Fair, so that a relay with a backlog does not keep a drain waiting. */
  private final Lock delivering = new ReentrantLock(true);

  private volatile long emptyNanos = System.nanoTime();

  ChargeSender(Outbox outbox, ServiceChannels peers, MeterRegistry meters, TaskRunner tasks) {
    relay = new OutboxRelay(outbox, charges -> record(peers, charges));
    Task task = tasks.repeat(PAUSE, PAUSE, "Charges wait in the outbox", this::deliver);
    Gauge.builder("allot.outbox.failing", () -> task.isFailing() ? 1 : 0)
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

  /**
   * Delivers what is waiting, on this thread, and says whether that was all. A long backlog is left
   * to the relay.
   */
  @CanIgnoreReturnValue
  public boolean drain() {
    for (int deliveries = 0; deliveries < DELIVERIES_PER_DRAIN; deliveries++) {
      if (!deliver()) {
        return true;
      }
    }
    return false;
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
    delivering.lock();
    try {
      boolean more = relay.deliver();
      if (!more) {
        emptyNanos = System.nanoTime();
      }
      return more;
    } finally {
      delivering.unlock();
    }
  }
}
