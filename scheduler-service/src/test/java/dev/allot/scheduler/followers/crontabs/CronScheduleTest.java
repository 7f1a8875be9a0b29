package dev.allot.scheduler.followers.crontabs;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronScheduleTest {
  @ParameterizedTest
  @CsvSource({
    "*/15 * * * *, 2026-03-04T12:15:00Z",
    "30 2 * * *, 2026-03-05T07:30:00Z",
    "0 0 20 * fri, 2026-03-06T05:00:00Z",
    "0 0 5 * sun, 2026-03-05T05:00:00Z",
    "0 12 * * 7, 2026-03-08T16:00:00Z",
    "@monthly, 2026-04-01T04:00:00Z",
    "0 0 31 2 *,"
  })
  void theNextTimeIsCronsInTheOwnersZone(String schedule, Instant next) {
    assertThat(
            CronSchedule.next(
                schedule, Instant.parse("2026-03-04T12:00:00Z"), ZoneId.of("America/Toronto")))
        .isEqualTo(Optional.ofNullable(next));
  }
}
