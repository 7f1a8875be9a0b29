package dev.allot.nodes.leader;

import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.nodes.core.NodeCore;
import dev.allot.nodes.core.NodeOperations;
import dev.allot.nodes.core.NodeStore;
import dev.allot.nodes.core.Timeouts;
import dev.allot.nodes.spi.DriverEvents;
import dev.allot.nodes.spi.DriverSource;
import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import io.grpc.StatusRuntimeException;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The core and its drivers for one term. It has no thread, network or database of its own, and one
 * thread at a time may call it or its streams' receivers. If a call throws anything but a {@code
 * StatusRuntimeException}, the store has failed, and the caller must close the streams and begin a
 * new term.
 */
public final class NodeTerm {
  /** A longer gap between ticks is this process's own pause, and says nothing of any node. */
  public static final long LONGEST_TICK_MILLIS = 2_000;

  private final NodeCore core;
  private final List<DriverSource.Running> drivers = new CopyOnWriteArrayList<>();

  public NodeTerm(Timeouts timeouts, NodeStore store, InstantSource clock) {
    core = new NodeCore(timeouts, store, clock);
  }

  public StreamReceiver<ControlRequest> openScheduler(StreamSender<ControlResponse> link) {
    return core.openScheduler(link);
  }

  public void add(DriverSource.Running driver) {
    drivers.add(driver);
  }

  /** For an endpoint that belongs to a driver. */
  public <T> T driver(Class<T> type) {
    return drivers.stream().filter(type::isInstance).map(type::cast).findFirst().orElseThrow();
  }

  /** Closes any connection that a node has opened. */
  public void expel(String node, StatusRuntimeException why) {
    drivers.forEach(driver -> driver.expel(node, why));
  }

  public DriverEvents driverEvents() {
    return core.driverEvents();
  }

  public NodeOperations operations() {
    return core.operations();
  }

  /** Call it about once a second, with the time since the call before. */
  public void tick(long elapsedMillis) {
    long served = Math.min(elapsedMillis, LONGEST_TICK_MILLIS);
    core.served(served);
    drivers.forEach(driver -> driver.served(served));
  }
}
