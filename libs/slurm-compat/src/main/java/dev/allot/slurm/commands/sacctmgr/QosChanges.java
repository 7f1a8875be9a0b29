package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.Qos;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.Times;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The statements that add, modify and delete a QOS. */
final class QosChanges {
  private QosChanges() {}

  static void plan(Statement statement, Directory directory, Edit edit) {
    List<String> names = statement.values(Key.NAME, Key.QOS);
    List<Qos> existing =
        directory.qos().stream()
            .filter(qos -> AccountTree.among(names).test(qos.getName()))
            .toList();
    if (statement.verb() == Statement.Verb.ADD) {
      List<Setting> settings = statement.conditionsBut(Key.NAME, Key.QOS);
      for (String name : Changes.required(names, "a QOS")) {
        if (existing.stream().noneMatch(qos -> qos.getName().equals(name))) {
          edit.addedQos.add(changed(Qos.newBuilder().setName(name), settings, edit));
          edit.lines.add(" Adding QOS " + name + Edit.words(settings));
        }
      }
      return;
    }
    statement.allow(Key.NAME, Key.QOS);
    if (statement.verb() == Statement.Verb.DELETE) {
      List<String> _ = Changes.required(names, "a QOS");
      existing.forEach(qos -> edit.deletedQos.add(qos.getName()));
      edit.deletedQos.forEach(name -> edit.lines.add(" Deleting QOS " + name));
      return;
    }
    for (Qos qos : existing) {
      edit.changedQos.add(changed(qos.toBuilder(), statement.settings(), edit));
      edit.lines.add(" Changing QOS " + qos.getName() + Edit.words(statement.settings()));
    }
  }

  static Qos changed(Qos.Builder qos, List<Setting> settings, Edit edit) {
    for (Setting setting : settings) {
      if (!setting.sign().isEmpty()) {
        throw setting.meaningless();
      }
      switch (setting.key()) {
        case DESCRIPTION -> edit.warnings.add("Description has no effect: a QOS has none");
        case PRIORITY ->
            qos.getRankBuilder()
                .setPriority(setting.clears() ? 0 : Counts.parse(setting.value(), 0));
        case GRACE_TIME ->
            qos.getRankBuilder()
                .setGraceTime(
                    Times.message(
                        setting.value().contains(":")
                            ? Times.parse(setting.value())
                            : Duration.ofSeconds(setting.clears() ? 0 : setting.whole())));
        case USAGE_FACTOR -> qos.setUsageFactor(setting.clears() ? 1 : setting.amount());
        case PREEMPT_MODE ->
            qos.getRankBuilder()
                .setPreemption(
                    switch (setting.value().toLowerCase(Locale.ROOT)) {
                      case "cluster" -> Preemption.PREEMPTION_UNSPECIFIED;
                      case "requeue" -> Preemption.PREEMPTION_REQUEUE;
                      case "cancel" -> Preemption.PREEMPTION_CANCEL;
                      case "suspend" -> Preemption.PREEMPTION_SUSPEND;
                      default -> throw setting.wrong("cluster, requeue, cancel or suspend");
                    });
        case null, default -> LimitValues.apply(qos, setting);
      }
    }
    return qos.build();
  }
}
