package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.Qos;
import dev.allot.slurm.Printable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The changes that a statement of sacctmgr would make, before any of them is sent. */
public final class ChangePlan {
  final List<AccountChange> changes = new ArrayList<>();
  final List<Qos> addedQos = new ArrayList<>();
  final List<Qos> changedQos = new ArrayList<>();
  final List<String> deletedQos = new ArrayList<>();
  final List<String> lines = new ArrayList<>();
  final Set<String> warnings = new LinkedHashSet<>();

  /** Restrictions that cannot be imported. Without them, barred users would be let in. */
  final List<String> lostRestrictions = new ArrayList<>();

  /** Whether it named something that exists, even if that is already as asked. */
  boolean matched;

  ChangePlan() {}

  public List<AccountChange> changes() {
    return changes;
  }

  public List<Qos> addedQos() {
    return addedQos;
  }

  public List<Qos> changedQos() {
    return changedQos;
  }

  public List<String> deletedQos() {
    return deletedQos;
  }

  /** The changes in words. */
  public List<String> lines() {
    return lines.stream().map(Printable::line).toList();
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  public boolean isEmpty() {
    return changes.isEmpty() && addedQos.isEmpty() && changedQos.isEmpty() && deletedQos.isEmpty();
  }

  /** Whether it found nothing to act on, which is a failure in Slurm. */
  public boolean missed() {
    return isEmpty() && !matched;
  }

  void add(AccountChange change, String line) {
    changes.add(change);
    lines.add(" " + line);
  }

  static String words(List<KeyValue> settings) {
    return settings.stream()
        .map(given -> given.name() + given.sign() + "=" + given.value())
        .collect(Collectors.joining(" ", settings.isEmpty() ? "" : ": ", ""));
  }
}
