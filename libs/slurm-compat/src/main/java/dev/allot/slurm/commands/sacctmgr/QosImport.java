package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.Rank;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.ImportReport;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Collects the QOS of an import with their Preempt lists. */
final class QosImport {
  static final String DEFAULT = "normal";
  private static final int MAX_QOS = 1000;
  private static final int MAX_USAGE_FACTOR = 1000;

  private final Map<String, Qos> all;
  private final ImportReport report;
  private final Map<String, Set<String>> victims = new TreeMap<>();
  private final Map<String, String> places = new HashMap<>();
  private final Set<String> spared = new HashSet<>();

  QosImport(Map<String, Qos> all, ImportReport report) {
    this.all = all;
    this.report = report;
  }

  void read(Statement statement, String place) {
    List<String> names = statement.lowered(Keyword.NAME, Keyword.QOS);
    switch (statement.verb()) {
      case ADD ->
          AccountPlanner.required(names, "a QOS")
              .forEach(
                  name -> set(name, statement.conditionsBut(Keyword.NAME, Keyword.QOS), place));
      case MODIFY -> {
        statement.allow(Keyword.NAME, Keyword.QOS);
        // A QOS that a script changes existed before it ran.
        (names.isEmpty() ? List.copyOf(all.keySet()) : names)
            .forEach(name -> set(name, statement.settings(), place));
      }
      default -> {
        names.forEach(all::remove);
        if (names.contains(DEFAULT)) {
          report.needless(
              place,
              "the QOS normal stays, because one must be the default, and only accounts that list it or list none may use it");
        }
      }
    }
  }

  void set(String given, List<KeyValue> settings, String place) {
    String name = given.toLowerCase(Locale.ROOT);
    if (!report.allows(place, "QOS", name)) {
      return;
    }
    if (!all.containsKey(name) && all.size() == MAX_QOS - 1) {
      throw new SyntaxException("a cluster has at most 1,000 QOS");
    }
    Qos qos =
        all.getOrDefault(name, QosFlags.newQos(name).setIsDefault(name.equals(DEFAULT)).build());
    places.put(name, place);
    for (KeyValue setting : LimitValues.oneByOne(settings)) {
      try {
        if (setting.key() == Keyword.PREEMPT) {
          QosPlanner.changePreempts(victims.computeIfAbsent(name, _ -> new TreeSet<>()), setting);
        } else if (setting.key() == Keyword.PREEMPT_MODE
            && setting.value().equalsIgnoreCase("off")) {
          spared.add(name);

        } else if (setting.key() == Keyword.USAGE_FACTOR
            && !setting.clears()
            && setting.amount() > MAX_USAGE_FACTOR) {
          throw setting.wrong("at most 1,000");
        } else {
          qos = QosPlanner.changed(qos.toBuilder(), List.of(setting), new ChangePlan());
        }
      } catch (SyntaxException e) {
        if (setting.bars()) {
          report.losesRestriction(place, "in the QOS " + name + ", " + setting.barring());
        }
        report.differs(
            place,
            e.getMessage()
                + ", and is left out of the QOS "
                + name
                + "; use its limits per job, user and account");
      }
    }
    all.put(name, qos);
  }

  /**
   * Gives each QOS the list of those that it preempts, and lets only those give way.
   *
   * @param general how they give way unless they say; empty if no QOS preempts on this cluster
   */
  void rank(Optional<Preemption> general) {
    victims.keySet().retainAll(general.isPresent() ? all.keySet() : Set.of());
    Set<String> preempted =
        victims.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
    if (preempted.contains(DEFAULT)) {
      set(DEFAULT, List.of(), places.getOrDefault(DEFAULT, DEFAULT));
    }
    victims.forEach(this::dropUnusable);
    all.replaceAll(
        (name, qos) -> {
          Rank.Builder rank = qos.getRank().toBuilder();
          if (!preempted.contains(name) || spared.contains(name)) {
            rank.clearPreemption();
          } else if (rank.getPreemption() == Preemption.PREEMPTION_UNSPECIFIED) {
            rank.setPreemption(general.orElseThrow());
          }
          if (rank.getPreemption() == Preemption.PREEMPTION_UNSPECIFIED
              || rank.getGraceTime().getSeconds() == 0) {
            rank.clearGraceTime();
          }
          if (rank.getPreemption() == Preemption.PREEMPTION_UNSPECIFIED
              && !spared.contains(name)
              && (preempted.contains(name)
                  || qos.getRank().getPreemption() != Preemption.PREEMPTION_UNSPECIFIED)) {
            report.differs(
                String.valueOf(places.get(name)),
                "the jobs of "
                    + name
                    + " never give way, for want of PreemptType=preempt/qos, a PreemptMode or a QOS that preempts them; if they should, set rank.preemption");
          }
          return (rank.build().getSerializedSize() == 0
                  ? qos.toBuilder().clearRank()
                  : qos.toBuilder().setRank(rank))
              .clearPreempts()
              .addAllPreempts(victims.getOrDefault(name, Set.of()))
              .build();
        });
  }

  /** Leaves out of a list the QOS that do not exist, and those that could preempt in return. */
  private void dropUnusable(String name, Set<String> list) {
    for (String victim : List.copyOf(list)) {
      if (!all.containsKey(victim) || reaches(victim, name, new HashSet<>())) {
        list.remove(victim);
        report.differs(
            String.valueOf(places.get(name)),
            "%s does not preempt %s, which %s; check its Preempt list"
                .formatted(
                    name,
                    SyntaxException.quote(victim),
                    all.containsKey(victim) ? "could preempt it in return" : "no file defines"));
      }
    }
  }

  private boolean reaches(String from, String to, Set<String> seen) {
    return from.equals(to)
        || (seen.add(from)
            && victims.getOrDefault(from, Set.of()).stream()
                .anyMatch(next -> reaches(next, to, seen)));
  }
}
