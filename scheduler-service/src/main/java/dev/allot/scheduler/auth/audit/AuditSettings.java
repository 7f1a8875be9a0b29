package dev.allot.scheduler.auth.audit;

import dev.allot.platform.errors.SettingException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings under {@code allot.audit}.
 *
 * @param retention how long the audit log's records, and those of expired tokens, are kept
 */
@ConfigurationProperties(prefix = "allot.audit", ignoreUnknownFields = false)
public record AuditSettings(
    @DefaultValue("400d") @DurationUnit(ChronoUnit.DAYS) Duration retention) {
  public AuditSettings {
    if (retention.toDays() < 1 || retention.toDays() > 36_500) {
      throw new SettingException(
          "allot.audit.retention is not from a day to 100 years.", "Give a duration such as 400d.");
    }
  }
}
