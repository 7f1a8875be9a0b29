package dev.allot.nodes.drivers.agents;

import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.DriverSource;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.stereotype.Component;

/** Plugs the agents' driver into the node service. */
@Component
public record AgentSource(InstantSource clock) implements DriverSource {
  @Override
  public List<Backend> backends() {
    return List.of(AgentDriver.BACKEND);
  }

  @Override
  public Running begin(long epoch, CoreAccess core) {
    // The driver has no thread, and is only called under the core's lock, so it may keep the
    // events.
    AtomicReference<Running> driver = new AtomicReference<>(() -> {});
    core.run(events -> driver.set(new AgentDriver(epoch, events, clock)));
    return Objects.requireNonNull(driver.get());
  }
}
