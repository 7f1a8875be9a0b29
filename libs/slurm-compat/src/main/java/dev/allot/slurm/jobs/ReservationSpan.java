package dev.allot.slurm.jobs;

import com.google.protobuf.Timestamp;
import dev.allot.api.v1.Reservation;
import dev.allot.slurm.values.TimeSpans;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;

/** A reservation's occurrence that is under way or next, and its flags in Slurm's words. */
public record ReservationSpan(Timestamp start, Timestamp end, boolean active, List<String> flags) {
  public static ReservationSpan of(Reservation reservation, ZonedDateTime now) {
    Timestamp start =
        reservation.hasNextStartTime()
            ? reservation.getNextStartTime()
            : reservation.getStartTime();
    List<String> flags =
        new ArrayList<>(reservation.getMaintenance() ? List.of("MAINT") : List.of());
    if (reservation.getIgnoreJobs()) {
      flags.add("IGNORE_JOBS");
    }
    if (reservation.getRepeatValue() > 0) {
      flags.add(reservation.getRepeat().name().replace("REPEAT_", "").replaceFirst("S$", ""));
    }
    if (!reservation.hasChoice() && !reservation.getNodes().isEmpty()) {
      flags.add("SPEC_NODES");
    }
    if (reservation.getChoice().getKeepNodes()) {
      flags.add("STATIC");
    }
    if (reservation.getNodes().equalsIgnoreCase("ALL")) {
      flags.add("ALL_NODES");
    }
    return new ReservationSpan(
        start,
        start.toBuilder()
            .setSeconds(start.getSeconds() + reservation.getDuration().getSeconds())
            .build(),
        reservation.hasNextStartTime() && start.getSeconds() <= now.toEpochSecond(),
        flags);
  }

  public String duration() {
    return TimeSpans.full(end.getSeconds() - start.getSeconds());
  }

  public String state() {
    return active ? "ACTIVE" : "INACTIVE";
  }
}
