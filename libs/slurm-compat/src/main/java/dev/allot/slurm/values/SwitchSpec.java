package dev.allot.slurm.values;

import dev.allot.api.v1.ResourceRequest;
import java.time.Duration;
import java.util.Optional;

/** The most leaf switches that a job wants and how long it waits for that: "2", or "2@30:00". */
public record SwitchSpec(int count, Optional<Duration> patience) {
  public static SwitchSpec parse(String text) {
    int at = text.indexOf('@');
    return new SwitchSpec(
        Counts.parse(at < 0 ? text : text.substring(0, at), 1),
        at < 0 ? Optional.empty() : Optional.of(Times.parse(text.substring(at + 1))));
  }

  public void setOn(ResourceRequest.Builder resources) {
    resources.setSwitches(count).clearSwitchWait();
    patience.map(Times::message).ifPresent(resources::setSwitchWait);
  }
}
