package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.BudgetReset;
import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.Qos;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Works out what an add, modify or delete statement changes in the QOS. */
final class QosPlanner {
  private QosPlanner() {}

  static void plan(Statement statement, AccountSource source, ChangePlan changePlan) {
    List<String> names = statement.values(Keyword.NAME, Keyword.QOS);
    List<Qos> existing =
        source.qos().stream().filter(qos -> AccountTree.among(names).test(qos.getName())).toList();
    if (statement.verb() == Statement.Verb.ADD) {
      List<KeyValue> settings = statement.conditionsBut(Keyword.NAME, Keyword.QOS);
      for (String name : AccountPlanner.required(names, "a QOS")) {
        if (existing.stream().noneMatch(qos -> qos.getName().equals(name))) {
          changePlan.addedQos.add(changed(QosFlags.newQos(name), settings, changePlan));
          changePlan.lines.add(" Adding QOS " + name + ChangePlan.words(settings));
        }
      }
      return;
    }
    statement.allow(Keyword.NAME, Keyword.QOS);
    if (statement.verb() == Statement.Verb.DELETE) {
      List<String> _ = AccountPlanner.required(names, "a QOS");
      existing.forEach(qos -> changePlan.deletedQos.add(qos.getName()));
      changePlan.deletedQos.forEach(name -> changePlan.lines.add(" Deleting QOS " + name));
      return;
    }
    for (Qos qos : existing) {
      changePlan.changedQos.add(changed(qos.toBuilder(), statement.settings(), changePlan));
      changePlan.lines.add(
          " Changing QOS " + qos.getName() + ChangePlan.words(statement.settings()));
    }
  }

  static Qos changed(Qos.Builder qos, List<KeyValue> settings, ChangePlan changePlan) {
    for (KeyValue setting : settings) {
      if (!setting.sign().isEmpty()
          && setting.key() != Keyword.PREEMPT
          && setting.key() != Keyword.FLAGS) {
        throw setting.meaningless();
      }
      switch (setting.key()) {
        case DESCRIPTION -> qos.setDescription(setting.value());
        case FLAGS -> QosFlags.apply(qos, setting);
        case RAW_USAGE -> {
          if (setting.amount() != 0) {
            throw setting.wrong("0, which is all that a QOS's usage can be set to");
          }
          changePlan.changes.add(
              AccountChanges.reset(BudgetReset.newBuilder().setQos(qos.getName())));
        }
        case PRIORITY ->
            qos.getRankBuilder()
                .setPriority(setting.clears() ? 0 : Counts.parse(setting.value(), 0));
        case GRACE_TIME ->
            qos.getRankBuilder()
                .setGraceTime(
                    TimeSpans.message(
                        setting.value().contains(":")
                            ? TimeSpans.parse(setting.value())
                            : Duration.ofSeconds(setting.clears() ? 0 : setting.whole())));
        case PREEMPT -> {
          Set<String> names = new TreeSet<>(qos.getPreemptsList());
          changePreempts(names, setting);
          qos.clearPreempts().addAllPreempts(names);
        }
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

  /** Applies Preempt=, Preempt+= or Preempt-= to a list. */
  static void changePreempts(Set<String> names, KeyValue setting) {
    if (setting.sign().isEmpty() && !setting.value().matches("[-+].*")) {
      names.clear();
    }
    for (String item : setting.value().isEmpty() ? List.<String>of() : setting.items()) {
      String name = item.replaceFirst("^[-+]", "").toLowerCase(Locale.ROOT);
      if ((setting.sign() + item).startsWith("-")) {
        names.remove(name);
      } else {
        names.add(name);
      }
    }
  }
}
