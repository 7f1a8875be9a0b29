package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks that a job's owner may use the partition, QOS, reservation, time limit and licences that
 * the job asks for.
 */
final class AccessChecks {
  private static final int NAMED_CHOICES = 20;

  private AccessChecks() {}

  static Optional<Obstacle> obstacle(
      Policy policy, Accounts accounts, JobSpec spec, String partitionName) {
    Partition partition = policy.partition(partitionName).orElse(null);
    if (partition == null) {
      return unknown(
          "partition",
          "PartitionConfig",
          "partition " + partitionName,
          policy.partitions().stream().map(Partition::name));
    }
    Qos qos = policy.qos(spec.qos()).orElse(null);
    if (qos == null) {
      return unknown(
          "qos", "InvalidQOS", "QOS " + spec.qos(), policy.qos().stream().map(Qos::name));
    }
    if (partition.deniedQos().contains(qos.name())
        || (!partition.allowedQos().isEmpty() && !partition.allowedQos().contains(qos.name()))) {
      return Optional.of(
          new Obstacle(
              "qos",
              "QOSNotAllowed",
              "partition %s does not take QOS %s.%s"
                  .formatted(
                      partitionName,
                      qos.name(),
                      choices(
                          (partition.allowedQos().isEmpty()
                                  ? policy.qos().stream().map(Qos::name)
                                  : partition.allowedQos().stream())
                              .filter(name -> !partition.deniedQos().contains(name))))));
    }
    String where = "partition " + partitionName;
    if (spec.reservation().isEmpty()
        && (partition.requiresReservation() || qos.has(Qos.Flag.REQUIRES_RESERVATION))) {
      return Optional.of(
          new Obstacle(
              partition.requiresReservation() ? "partition" : "qos",
              "Reservation",
              (partition.requiresReservation() ? where : "QOS " + qos.name())
                  + " takes only jobs in a reservation. Name one, or use another."));
    }
    return closed(partition.access(), accounts, spec, "partition", "AccountNotAllowed", where)
        .or(() -> closed(qos.access(), accounts, spec, "qos", "QOSNotAllowed", "QOS " + qos.name()))
        .or(() -> tooLong(spec, partition.maxSecondsFor(qos), where))
        .or(() -> reservation(policy, accounts, spec))
        .or(() -> licences(policy, spec.request().licences()));
  }

  private static Optional<Obstacle> reservation(Policy policy, Accounts accounts, JobSpec spec) {
    if (spec.reservation().isEmpty()) {
      return Optional.empty();
    }
    String what = "reservation " + spec.reservation();
    Reservation reservation = policy.reservation(spec.reservation()).orElse(null);
    if (reservation == null) {
      return unknown(
          "reservation",
          "Reservation",
          what,
          policy.reservations().stream().map(Reservation::name));
    }
    if (!reservation.access().listsAnyone()) {
      return Optional.of(new Obstacle("reservation", "Reservation", what + " is open to no one."));
    }
    for (String licence : spec.request().licences().names()) {
      long reserved = reservation.licences().get(licence);
      if (reserved > 0 && spec.request().licences().get(licence) > reserved) {
        return Optional.of(
            new Obstacle(
                "resources.licences",
                "Licenses",
                "%s has only %d of licence %s. Ask for fewer.".formatted(what, reserved, licence)));
      }
    }
    return closed(reservation.access(), accounts, spec, "reservation", "Reservation", what)
        .or(
            () ->
                spec.shortestMillis() <= reservation.seconds() * 1000
                    ? Optional.empty()
                    : overTime(reservation.seconds(), "Reservation", what));
  }

  private static Optional<Obstacle> licences(Policy policy, Resources wanted) {
    Resources owned = policy.licences();
    return owned
        .firstLack(wanted)
        .flatMap(
            name ->
                owned.get(name) == 0
                    ? unknown(
                        "resources.licences", "Licenses", "licence " + name, owned.names().stream())
                    : Optional.of(
                        new Obstacle(
                            "resources.licences",
                            "Licenses",
                            "the site has only %d of licence %s. Ask for fewer."
                                .formatted(owned.get(name), name))));
  }

  private static Optional<Obstacle> closed(
      AccessList access, Accounts accounts, JobSpec spec, String field, String word, String what) {
    if (!access.groupsHave(spec.owner())) {
      return Optional.of(
          new Obstacle(
              field,
              word,
              "%s is not open to any group that user %s is in. Use another, or ask an administrator."
                  .formatted(what, spec.owner())));
    }
    return access.allows(spec, accounts)
        ? Optional.empty()
        : Optional.of(
            new Obstacle(
                field,
                word,
                "%s is not open to user %s with account %s. Use another, or ask an administrator."
                    .formatted(what, spec.owner(), spec.account())));
  }

  private static Optional<Obstacle> tooLong(JobSpec spec, long maxSeconds, String what) {
    return maxSeconds == 0 || spec.leastSeconds() <= maxSeconds
        ? Optional.empty()
        : overTime(maxSeconds, "PartitionTimeLimit", what);
  }

  private static Optional<Obstacle> overTime(long most, String word, String what) {
    return Optional.of(new Obstacle("timeLimit", word, atMost(most, what)));
  }

  static String atMost(long seconds, String what) {
    return String.format(
        Locale.ROOT,
        "%s allows at most %d:%02d:%02d. Ask for less time, or use another.",
        what,
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60);
  }

  private static Optional<Obstacle> unknown(
      String field, String word, String what, Stream<String> names) {
    return Optional.of(new Obstacle(field, word, "there is no " + what + "." + choices(names)));
  }

  static String choices(Stream<String> names) {
    List<String> some = names.sorted().limit(NAMED_CHOICES).toList();
    return some.isEmpty()
        ? " An administrator must create it."
        : " Name one of: " + String.join(", ", some) + ".";
  }
}
