package dev.allot.simulator.site;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Placement;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.Reservation;
import dev.allot.client.apply.LocalSettings;
import dev.allot.client.apply.SettingKind;
import dev.allot.engine.model.policy.Policy;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.simulator.workload.LoggedJob;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.List;
import java.util.function.Consumer;

/** Makes the engine's policy from settings, as the scheduler does. */
final class SitePolicy {
  private SitePolicy() {}

  /** Those of a new cluster. */
  static LocalSettings firstSettings() {
    LocalSettings settings = new LocalSettings();
    PolicyMessages.FIRST
        .getPartitionsList()
        .forEach(one -> settings.put(SettingKind.PARTITION, one.getName(), one));
    PolicyMessages.FIRST
        .getQosList()
        .forEach(one -> settings.put(SettingKind.QOS, one.getName(), one));
    return settings;
  }

  /** A QOS that only the log names is added without limits, as an import adds it. */
  static Policy of(
      LocalSettings settings, List<LoggedJob> jobs, long originSeconds, Consumer<String> notes) {
    StoredPolicy.Builder stored =
        StoredPolicy.newBuilder()
            .addAllPartitions(settings.all(SettingKind.PARTITION, Partition.class))
            .addAllQos(settings.all(SettingKind.QOS, Qos.class));
    settings.only(SettingKind.POLICY, dev.allot.api.v1.Policy.class).ifPresent(stored::setPolicy);
    for (Reservation given : settings.all(SettingKind.RESERVATION, Reservation.class)) {
      stored.addReservations(
          given.hasStartTime()
              ? given
              : given.toBuilder().setStartTime(Timestamps.fromSeconds(originSeconds)).build());
    }
    List<String> undefined =
        jobs.stream()
            .map(job -> job.details().qos())
            .distinct()
            .filter(name -> !name.isEmpty() && !settings.has(SettingKind.QOS, name))
            .toList();
    undefined.forEach(name -> stored.addQosBuilder().setName(name));
    if (!undefined.isEmpty()) {
      notes.accept(
          "QOS that only the log names are added without limits or priority (%,d, such as %s)."
              .formatted(undefined.size(), undefined.getFirst()));
    }
    stored.getPartitionsList().forEach(SitePolicy::refuseWhatALogCannotShow);
    return PolicyMessages.read(stored.build());
  }

  private static void refuseWhatALogCannotShow(Partition partition) {
    String what =
        partition.hasContainers()
            ? "containers"
            : !partition.getManager().isEmpty()
                ? "manager"
                : partition.getPlacement() == Placement.PLACEMENT_SPREAD_N_SHARE ? "placement" : "";
    if (!what.isEmpty()) {
      throw new SyntaxException(
          "a replay cannot model the %s of Partition %s; remove that field"
              .formatted(what, Printable.line(partition.getName())));
    }
  }
}
