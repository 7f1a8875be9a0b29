package dev.allot.platform.limits;

import static java.util.Objects.requireNonNull;

import io.grpc.StatusRuntimeException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Counts what the limits turn away. */
@Component
public final class OverloadMetrics {
  private final Map<Limit, Counter> counters = new EnumMap<>(Limit.class);

  public OverloadMetrics(MeterRegistry meters) {
    for (Limit limit : Limit.values()) {
      counters.put(
          limit,
          Counter.builder("allot.refusals")
              .tag("limit", limit.name().toLowerCase(Locale.ROOT))
              .description("Calls and connections that a limit on load turned away")
              .register(meters));
    }
  }

  StatusRuntimeException count(Limit limit, StatusRuntimeException refusal) {
    requireNonNull(counters.get(limit)).increment();
    return refusal;
  }
}
