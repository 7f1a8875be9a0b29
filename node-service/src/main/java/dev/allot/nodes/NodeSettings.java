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
 */
@ConfigurationProperties(prefix = "allot.nodes", ignoreUnknownFields = false)
record NodeSettings(@DurationUnit(ChronoUnit.SECONDS) Duration nodeTimeout) {
  NodeSettings {
    if (nodeTimeout.toSeconds() < 1 || nodeTimeout.toDays() > 365) {
      throw new SettingException(
          "allot.nodes.node-timeout is out of range.", "Give 1s to 365d, such as 300s.");
    }
  }
}
