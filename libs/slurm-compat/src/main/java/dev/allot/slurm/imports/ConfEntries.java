package dev.allot.slurm.imports;

import dev.allot.slurm.site.ImportReport;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The entries for the cluster, a node or a partition. It reports any that are never read. */
final class ConfEntries {
  private static final Map<String, String> ALIASES =
      Map.of("procs", "cpus", "feature", "features", "shared", "oversubscribe");

  private final Map<String, ConfEntry> pairs = new LinkedHashMap<>();
  private final Set<String> taken = new HashSet<>();

  /** As in Slurm, the last value of a key counts. */
  ConfEntries put(List<ConfEntry> given, ImportReport report) {
    for (ConfEntry pair : given) {
      ConfEntry earlier = pairs.put(ALIASES.getOrDefault(pair.key(), pair.key()), pair);
      if (earlier != null && !earlier.value().equals(pair.value())) {
        report.differs(
            earlier.shown(),
            "it is set again at " + pair.place() + ", which counts, as in Slurm; keep one");
      }
    }
    return this;
  }

  /** Adds the defaults for the keys that these entries lack. */
  ConfEntries over(ConfEntries defaults) {
    defaults.pairs.forEach(pairs::putIfAbsent);
    return this;
  }

  /** Reads a key without marking it as used. An empty value counts as missing. */
  Optional<ConfEntry> peek(String key) {
    return Optional.ofNullable(pairs.get(key)).filter(pair -> !pair.value().isEmpty());
  }

  Optional<ConfEntry> take(String key) {
    taken.add(key);
    return peek(key);
  }

  void reportRest(ImportReport report) {
    pairs.forEach(
        (key, pair) -> {
          if (!taken.contains(key)) {
            OmittedSettings.report(key, pair, report);
          }
        });
  }
}
