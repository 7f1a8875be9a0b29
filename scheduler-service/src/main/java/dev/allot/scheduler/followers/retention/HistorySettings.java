package dev.allot.scheduler.followers.retention;

import dev.allot.platform.errors.SettingException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings under {@code allot.history}.
 *
 * @param retention how long a job is kept after its end, or zero for ever
 */
@ConfigurationProperties(prefix = "allot.history", ignoreUnknownFields = false)
public record HistorySettings(
    @DefaultValue("400d") @DurationUnit(ChronoUnit.DAYS) Duration retention) {
  public HistorySettings {
    if (!retention.isZero() && (retention.toMinutes() < 1 || retention.toDays() > 36_500)) {
      throw new SettingException(
          "allot.history.retention is not from a minute to 100 years.",
          "Give a duration such as 400d, or 0 to keep jobs for ever.");
    }
  }
}
