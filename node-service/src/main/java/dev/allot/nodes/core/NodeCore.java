package dev.allot.nodes.core;

import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.nodes.spi.DriverEvents;
import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import java.time.InstantSource;

/**
 * Everything that the leader knows about nodes and runs during one term, for all backends. One
 * thread at a time may call it.
 */
public final class NodeCore {
  private final LeaderClock clock;
  private final SchedulerStreams schedulers;
  private final Attachments attachments;
  private final Reconciler reconciler;
  private final SilenceRule silence;
  private final NodeOperations operations;

  /** Loads the inventory. Every node is silent until its driver attaches it. */
  public NodeCore(Timeouts timeouts, NodeStore store, InstantSource wallClock) {
    clock = new LeaderClock(wallClock);
    Inventory inventory = new Inventory(store, clock);
    NodeCare care = new NodeCare(inventory, clock);
    reconciler = new Reconciler(inventory, care, clock, timeouts.completing());
    schedulers = new SchedulerStreams(reconciler);
    attachments = new Attachments(inventory, reconciler, care, clock);
    silence = new SilenceRule(inventory, reconciler, clock, timeouts.silence());
    operations = new NodeOperations(inventory, reconciler, clock);
  }

  public StreamReceiver<ControlRequest> openScheduler(StreamSender<ControlResponse> link) {
    return schedulers.open(link);
  }

  public DriverEvents driverEvents() {
    return attachments;
  }

  public NodeOperations operations() {
    return operations;
  }

  /** Counts time for which this leader was listening. */
  public void served(long millis) {
    clock.advance(millis);
    silence.apply();
    reconciler.keepDeadlines();
    attachments.sweep();
  }
}
