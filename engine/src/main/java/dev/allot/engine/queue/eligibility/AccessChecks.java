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
    if (!partition.allowedQos().isEmpty() && !partition.allowedQos().contains(qos.name())) {
      return Optional.of(
          new Obstacle(
              "qos",
              "QOSNotAllowed",
              "partition %s does not take QOS %s.%s"
                  .formatted(partitionName, qos.name(), choices(partition.allowedQos().stream()))));
    }
    String where = "partition " + partitionName;
    return closed(partition.access(), accounts, spec, "partition", "AccountNotAllowed", where)
        .or(() -> closed(qos.access(), accounts, spec, "qos", "QOSNotAllowed", "QOS " + qos.name()))
        .or(() -> tooLong(spec, partition.maxSeconds(), "PartitionTimeLimit", where))
        .or(
            () ->
                tooLong(
                    spec, qos.maxSeconds(), "QOSMaxWallDurationPerJobLimit", "QOS " + qos.name()))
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
    if (reservation.access().users().isEmpty() && reservation.access().accounts().isEmpty()) {
      return Optional.of(new Obstacle("reservation", "Reservation", what + " is open to no one."));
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
    return access.allows(spec, accounts)
        ? Optional.empty()
        : Optional.of(
            new Obstacle(
                field,
                word,
                "%s is not open to user %s with account %s. Use another, or ask an administrator."
                    .formatted(what, spec.owner(), spec.account())));
  }

  /** A job with a least time only needs that to be allowed: its limit is cut when it starts. */
  static Optional<Obstacle> tooLong(JobSpec spec, long maxSeconds, String word, String what) {
    long seconds =
        spec.timing().minSeconds() > 0 ? spec.timing().minSeconds() : spec.limitSeconds();
    boolean allowed = maxSeconds == 0 || (seconds != JobSpec.NO_LIMIT && seconds <= maxSeconds);
    return allowed ? Optional.empty() : overTime(maxSeconds, word, what);
  }

  private static Optional<Obstacle> overTime(long most, String word, String what) {
    String clock =
        String.format(Locale.ROOT, "%d:%02d:%02d", most / 3600, most / 60 % 60, most % 60);
    return Optional.of(
        new Obstacle(
            "timeLimit",
            word,
            "%s allows at most %s. Ask for less time, or use another.".formatted(what, clock)));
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
