package dev.allot.scheduler.followers.crontabs;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.scheduling.support.CronExpression;

/** When an entry of a crontab runs. */
public final class CronSchedule {
  private static final int DAY_OF_MONTH = 2;
  private static final int DAY_OF_WEEK = 4;

  private CronSchedule() {}

  /**
   * The first time after a moment, or empty if there is none, as for the 31st of February.
   *
   * @throws IllegalArgumentException if it is no schedule
   */
  public static Optional<Instant> next(String schedule, Instant after, ZoneId zone) {
    return expressions(schedule)
        .map(CronExpression::parse)
        .flatMap(one -> Stream.ofNullable(one.next(after.atZone(zone))))
        .map(ZonedDateTime::toInstant)
        .min(Comparator.naturalOrder());
  }

  /** Where both kinds of day are named, cron runs on either, and Spring only on both together. */
  private static Stream<String> expressions(String schedule) {
    List<String> fields = List.of(schedule.strip().split("\\s+", -1));
    if (fields.size() == 1) {
      return Stream.of(schedule.strip());
    }
    if (fields.size() != 5) {
      throw new IllegalArgumentException("it does not have five fields");
    }
    return fields.get(DAY_OF_MONTH).startsWith("*") || fields.get(DAY_OF_WEEK).startsWith("*")
        ? Stream.of("0 " + String.join(" ", fields))
        : Stream.of(DAY_OF_MONTH, DAY_OF_WEEK)
            .map(
                open -> {
                  List<String> one = new ArrayList<>(fields);
                  one.set(open, "*");
                  return "0 " + String.join(" ", one);
                });
  }
}
