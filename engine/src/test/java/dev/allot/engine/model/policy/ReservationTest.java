package dev.allot.engine.model.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.StringJoiner;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReservationTest {
  @ParameterizedTest
  @CsvSource({
    "DAILY, 2019-03-09T02:30, 2019-03-09T02:30-05:00 2019-03-10T03:30-04:00 2019-03-11T02:30-04:00",
    "DAILY, 2019-11-02T01:30, 2019-11-02T01:30-04:00 2019-11-03T01:30-04:00 2019-11-04T01:30-05:00",
    "WEEKLY, 2019-03-04T08:00, 2019-03-04T08:00-05:00 2019-03-11T08:00-04:00 2019-03-18T08:00-04:00",
    "WEEKDAYS, 2019-03-08T08:00, 2019-03-08T08:00-05:00 2019-03-11T08:00-04:00 2019-03-12T08:00-04:00",
    "WEEKENDS, 2019-03-08T08:00, 2019-03-09T08:00-05:00 2019-03-10T08:00-04:00 2019-03-16T08:00-04:00"
  })
  void comesOnceADayAcrossClockChanges(
      Reservation.Repeat repeat, LocalDateTime first, String expected) {
    ZoneId zone = ZoneId.of("America/New_York");
    Reservation reservation =
        new Reservation(
            "r",
            null,
            first.atZone(zone).toInstant().toEpochMilli(),
            600,
            repeat,
            zone,
            AccessList.EVERYONE,
            true);
    StringJoiner starts = new StringJoiner(" ");
    long after = 0;
    for (int i = 0; i < 3; i++) {
      Reservation.Span span = reservation.endingAfter(after).orElseThrow();
      starts.add(
          Instant.ofEpochMilli(span.fromMillis()).atZone(zone).toOffsetDateTime().toString());
      assertThat(reservation.endingAfter(span.toMillis() - 1)).contains(span);
      after = span.toMillis();
    }

    assertThat(starts).hasToString(expected);
  }
}
