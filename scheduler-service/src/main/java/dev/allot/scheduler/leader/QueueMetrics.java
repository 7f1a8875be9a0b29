package dev.allot.scheduler.leader;

import dev.allot.engine.Snapshot;
import dev.allot.scheduler.commit.Committed;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/** The leader's view of the queue, as gauges. A standby reports zeros. */
@Component
class QueueMetrics implements MeterBinder {
  private final ObjectProvider<Leader> leader;

  /** The leader is looked up late because it needs the registry that this binds to. */
  QueueMetrics(ObjectProvider<Leader> leader) {
    this.leader = leader;
  }

  @Override
  public void bindTo(MeterRegistry meters) {
    gauge("allot.scheduler.leading", _ -> 1).register(meters);
    gauge("allot.jobs", Snapshot::jobsOnNodes).tag("state", "running").register(meters);
    gauge("allot.jobs", snapshot -> snapshot.jobs().size() - snapshot.jobsOnNodes())
        .tag("state", "pending")
        .register(meters);
  }

  private Gauge.Builder<Supplier<Number>> gauge(String name, Function<Snapshot, Number> value) {
    return Gauge.builder(
        name,
        () ->
            leader.getObject().committedIfLeading().map(Committed::snapshot).map(value).orElse(0));
  }
}
