package dev.allot.agent.spool;

import com.google.protobuf.Timestamp;
import dev.allot.agent.core.ProtoTimes;
import dev.allot.api.v1.Consumption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The fields of a file that a supervisor has written. One that cannot be read counts as absent. */
record SpoolFields(Map<String, String> fields) {
  /** The end of the year 9999, after which there are no timestamps. */
  static final long LAST_MILLIS = 253_402_300_799_999L;

  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");

  boolean has(String key) {
    return fields.containsKey(key);
  }

  String text(String key) {
    return fields.getOrDefault(key, "");
  }

  Optional<Long> number(String key) {
    return Optional.of(text(key)).filter(NUMBER.asMatchPredicate()).map(Long::valueOf);
  }

  Optional<Long> amount(String key, long most) {
    return number(key).filter(amount -> amount >= 0 && amount <= most);
  }

  int count(String key) {
    return amount(key, Integer.MAX_VALUE).orElse(0L).intValue();
  }

  Optional<Timestamp> time(String key) {
    return amount(key, LAST_MILLIS)
        .map(millis -> ProtoTimes.timestamp(Instant.ofEpochMilli(millis)));
  }

  /** What a run or a step used, in the fields whose keys begin so. */
  Optional<Consumption> consumption(String prefix) {
    return amount(prefix + "peak_bytes", Long.MAX_VALUE)
        .map(
            peak ->
                Consumption.newBuilder()
                    .setUserCpuTime(
                        duration(amount(prefix + "user_us", LAST_MILLIS * 1000).orElse(0L)))
                    .setSystemCpuTime(
                        duration(amount(prefix + "system_us", LAST_MILLIS * 1000).orElse(0L)))
                    .setPeakMemoryBytes(peak)
                    .setMemoryKills(count(prefix + "memory_kills"))
                    .build());
  }

  static com.google.protobuf.Duration duration(long micros) {
    return ProtoTimes.message(Duration.of(micros, ChronoUnit.MICROS));
  }
}
