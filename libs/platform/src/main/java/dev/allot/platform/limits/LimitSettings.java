package dev.allot.platform.limits;

import dev.allot.platform.errors.SettingException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings under {@code allot.limits}.
 *
 * @param requestsPerSecond how many calls one user may make, over time
 * @param requestBurst how many they may make at once, after a rest
 * @param callsPerUser how many of one user's calls may be in progress
 * @param streamsPerUser how many watches and output streams one user may have open
 * @param connections how many each public port takes, or 0 for as many as suit the heap
 * @param uploadTime how long a request may take to arrive
 */
@ConfigurationProperties(prefix = "allot.limits", ignoreUnknownFields = false)
public record LimitSettings(
    @DefaultValue("2000") int requestsPerSecond,
    @DefaultValue("10000") int requestBurst,
    @DefaultValue("256") int callsPerUser,
    @DefaultValue("500") int streamsPerUser,
    @DefaultValue("0") int connections,
    @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS) Duration uploadTime) {
  private static final int HEAP_PER_CONNECTION = 256 << 10;
  private static final int MOST_CONNECTIONS = 8192;

  public LimitSettings {
    positive("requests-per-second", requestsPerSecond);
    positive("request-burst", requestBurst);
    positive("calls-per-user", callsPerUser);
    positive("streams-per-user", streamsPerUser);
    if (connections == 0) {
      connections =
          Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_PER_CONNECTION, 1, MOST_CONNECTIONS);
    }
    positive("connections", connections);
    if (uploadTime.toSeconds() < 1 || uploadTime.toDays() > 0) {
      throw new SettingException(
          "allot.limits.upload-time is not from a second to a day.",
          "Give a duration such as 60s.");
    }
  }

  private static void positive(String name, int value) {
    if (value < 1) {
      throw new SettingException(
          "allot.limits." + name + " allows nothing.", "Give a positive number.");
    }
  }
}
