package dev.allot.mapping.policy;

import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Resources;
import dev.allot.mapping.ResourceMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;

/** Reads a reservation. */
public final class ReservationMessages {
  private ReservationMessages() {}

  public static Reservation read(
      dev.allot.api.v1.Reservation given, HostListBudget hosts, GroupBook groups) {
    String name = Names.name("reservation.name", given.getName());
    Reservation.Repeat repeat =
        switch (given.getRepeat()) {
          case REPEAT_UNSPECIFIED -> Reservation.Repeat.NEVER;
          case REPEAT_DAILY -> Reservation.Repeat.DAILY;
          case REPEAT_WEEKDAYS -> Reservation.Repeat.WEEKDAYS;
          case REPEAT_WEEKENDS -> Reservation.Repeat.WEEKENDS;
          case REPEAT_WEEKLY -> Reservation.Repeat.WEEKLY;
          case UNRECOGNIZED ->
              throw ApiErrors.invalid(
                  "reservation.repeat", "is unknown. Use daily, weekdays, weekends or weekly.");
        };
    long seconds = Times.seconds("reservation.duration", given.getDuration());
    if (seconds == 0) {
      throw ApiErrors.invalid(
          "reservation.duration", "is missing. Say how long the nodes are set aside.");
    }
    boolean weekly = repeat == Reservation.Repeat.WEEKLY;
    if (repeat != Reservation.Repeat.NEVER
        && seconds >= Duration.ofDays(weekly ? 7 : 1).toSeconds()) {
      throw ApiErrors.invalid(
          "reservation.duration",
          "would reach into the next occurrence. Give less than a " + (weekly ? "week." : "day."));
    }
    Set<String> members =
        given.getNodes().isEmpty() && given.getLicencesCount() > 0
            ? Set.of()
            : hosts.of("reservation.nodes", given.getNodes());
    given
        .getCpusMap()
        .forEach(
            (node, cpus) -> {
              if (cpus < 1 || (members != null && !members.contains(node))) {
                throw ApiErrors.invalid(
                    "reservation.cpus",
                    "must give at least one CPU, and only for nodes of the reservation. Look at "
                        + ApiErrors.quote(node)
                        + ".");
              }
            });
    given
        .getLicencesMap()
        .forEach(
            (licence, count) ->
                Ranges.within(
                    "reservation.licences." + Names.name("reservation.licences", licence),
                    count,
                    Ranges.MAX_AMOUNT));
    return new Reservation(
        name,
        members,
        Times.millis("reservation.startTime", given.getStartTime()),
        seconds,
        repeat,
        zone(given.getTimeZone(), repeat != Reservation.Repeat.NEVER),
        PolicyFields.access("reservation.access", given.getAccess(), groups),
        given.getMaintenance(),
        Map.copyOf(given.getCpusMap()),
        ResourceMessages.resources(given.getLicencesMap()),
        given.getIgnoreJobs());
  }

  /** Refuses one that has more of a licence than the site. */
  static Reservation within(Resources licences, Reservation reservation) {
    licences
        .firstLack(reservation.licences())
        .ifPresent(
            name -> {
              throw ApiErrors.invalid(
                  "reservation.licences",
                  "%s would have %d of licence %s, and the site has %d. Change one of them."
                      .formatted(
                          reservation.name(),
                          reservation.licences().get(name),
                          name,
                          licences.get(name)));
            });
    return reservation;
  }

  private static ZoneId zone(String name, boolean repeats) {
    String field = "reservation.timeZone";
    if (!repeats) {
      if (!name.isEmpty()) {
        throw ApiErrors.invalid(
            field, "has no effect without repeat. Set that too, or leave it out.");
      }
      return ZoneOffset.UTC;
    }
    try {
      return ZoneId.of(name);
    } catch (DateTimeException _) {
      throw ApiErrors.invalid(
          field,
          ApiErrors.quote(name)
              + " is not a time zone. A repeat needs one, such as America/Toronto or UTC.");
    }
  }
}
