package dev.allot.platform.rpc.fields;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.allot.platform.errors.ApiErrors;

/** Reads the timestamps and durations of requests. */
public final class Times {
  private static final long MAX_DURATION_DAYS = 3660;

  private Times() {}

  /** Milliseconds since 1970. */
  public static long millis(String field, Timestamp value) {
    if (!Timestamps.isValid(value)) {
      throw ApiErrors.invalid(field, "is not a time. Give one between the years 1 and 9999.");
    }
    return Timestamps.toMillis(value);
  }

  /** Whole seconds, rounded up, from 0 to ten years. */
  public static long seconds(String field, com.google.protobuf.Duration value) {
    if (!Durations.isValid(value)
        || Durations.isNegative(value)
        || Durations.toDays(value) > MAX_DURATION_DAYS) {
      throw ApiErrors.invalid(field, "is out of range. Give a duration from 0 to 3,660 days.");
    }
    return value.getSeconds() + (value.getNanos() > 0 ? 1 : 0);
  }
}
