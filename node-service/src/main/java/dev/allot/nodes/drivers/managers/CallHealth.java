package dev.allot.nodes.drivers.managers;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Manager;
import dev.allot.api.v1.ManagerHealth;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records which calls to a manager have succeeded and failed. Any thread may read it. */
final class CallHealth {
  private static final Logger LOG = LoggerFactory.getLogger(CallHealth.class);
  private final String name;
  private final Duration failTime;
  private final InstantSource clock;
  private final Manager.Builder facts = Manager.newBuilder();

  /** Since when each kind of call has been failing. */
  private final Map<Action, Instant> failing = new EnumMap<>(Action.class);

  CallHealth(String name, Duration failTime, InstantSource clock) {
    this.name = name;
    this.failTime = failTime;
    this.clock = clock;
  }

  synchronized void failed(Action action, String subject, String clause) {
    String error = action.setting() + subject + " failed: " + clause + ".";
    if (failing.putIfAbsent(action, clock.instant()) == null) {
      LOG.warn("Manager {}: {}", name, error);
    }
    facts.setLastError(error).setLastErrorTime(Timestamps.fromMillis(clock.millis()));
  }

  synchronized void succeeded(Action action) {
    failing.remove(action);
  }

  /** No action waits to be tried again. */
  synchronized void settled() {
    failing.keySet().removeIf(action -> !action.isPolled());
  }

  synchronized void polled(Duration latency) {
    facts.setLatency(Durations.fromMillis(latency.toMillis()));
    if (failing.keySet().stream().noneMatch(Action::isPolled)) {
      facts.setLastAnswerTime(Timestamps.fromMillis(clock.millis()));
    }
  }

  synchronized boolean isFailing(Action action) {
    return failing.containsKey(action);
  }

  synchronized boolean isDown(Action action) {
    Instant since = failing.get(action);
    return since != null && !since.plus(failTime).isAfter(clock.instant());
  }

  synchronized Manager.Builder view() {
    ManagerHealth health =
        !failing.isEmpty()
            ? (failing.keySet().stream().anyMatch(this::isDown)
                ? ManagerHealth.MANAGER_HEALTH_DOWN
                : ManagerHealth.MANAGER_HEALTH_FAILING)
            : facts.hasLatency()
                ? ManagerHealth.MANAGER_HEALTH_UP
                : ManagerHealth.MANAGER_HEALTH_STARTING;
    return facts.clone().setName(name).setHealth(health);
  }
}
