package dev.allot.slurm.values;

import dev.allot.api.v1.ResourceRequest;
import java.time.Duration;
import java.util.Optional;

/** The value of --switches: the most leaf switches to span, and how long to wait for that. */
public record SwitchSpec(int count, Optional<Duration> longestWait) {
  public static SwitchSpec parse(String text) {
    int at = text.indexOf('@');
    return new SwitchSpec(
        Counts.parse(at < 0 ? text : text.substring(0, at), 1),
        at < 0 ? Optional.empty() : Optional.of(TimeSpans.parse(text.substring(at + 1))));
  }

  public void setOn(ResourceRequest.Builder resources) {
    resources.setSwitches(count).clearSwitchWait();
    longestWait.map(TimeSpans::message).ifPresent(resources::setSwitchWait);
  }
}
