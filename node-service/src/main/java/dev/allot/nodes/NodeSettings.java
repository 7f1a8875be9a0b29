package dev.allot.nodes;

import dev.allot.platform.errors.SettingException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.convert.DurationUnit;

/**
 * The node service's own settings.
 *
 * @param nodeTimeout how long a node may be silent before its jobs are given up
 * @param completingTimeout how long a job that was told to stop may take before it is given up
 */
@ConfigurationProperties(prefix = "allot.nodes", ignoreUnknownFields = false)
record NodeSettings(
    @DurationUnit(ChronoUnit.SECONDS) Duration nodeTimeout,
    @DurationUnit(ChronoUnit.SECONDS) Duration completingTimeout) {
  NodeSettings {
    check("node-timeout", nodeTimeout);
    check("completing-timeout", completingTimeout);
  }

  private static void check(String name, Duration timeout) {
    if (timeout.toSeconds() < 1 || timeout.toDays() > 365) {
      throw new SettingException(
          "allot.nodes." + name + " is out of range.", "Give 1s to 365d, such as 300s.");
    }
  }
}
