package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.Qos;
import dev.allot.slurm.Printable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What a statement would change. Nothing has been sent. */
public final class Edit {
  final List<AccountChange> changes = new ArrayList<>();
  final List<Qos> addedQos = new ArrayList<>();
  final List<Qos> changedQos = new ArrayList<>();
  final List<String> deletedQos = new ArrayList<>();
  final List<String> lines = new ArrayList<>();
  final Set<String> warnings = new LinkedHashSet<>();

  /** What was left out and had shut someone out, so that the rest must not be applied. */
  final List<String> openings = new ArrayList<>();

  /** Whether it named something that exists, even if that is already as asked. */
  boolean matched;

  Edit() {}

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

  static String words(List<Setting> settings) {
    return settings.stream()
        .map(given -> given.name() + given.sign() + "=" + given.value())
        .collect(Collectors.joining(" ", settings.isEmpty() ? "" : ": ", ""));
  }
}
