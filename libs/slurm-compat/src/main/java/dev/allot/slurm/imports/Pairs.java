package dev.allot.slurm.imports;

import dev.allot.slurm.site.Report;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The settings of the cluster, a node or a partition. Those that nothing takes get reported. */
final class Pairs {
  private static final Map<String, String> ALIASES =
      Map.of("procs", "cpus", "feature", "features", "shared", "oversubscribe");

  private final Map<String, Pair> pairs = new LinkedHashMap<>();
  private final Set<String> taken = new HashSet<>();

  /** As in Slurm, the last value of a key counts. */
  Pairs put(List<Pair> given, Report report) {
    for (Pair pair : given) {
      Pair earlier = pairs.put(ALIASES.getOrDefault(pair.key(), pair.key()), pair);
      if (earlier != null && !earlier.value().equals(pair.value())) {
        report.differs(
            earlier.shown(),
            "it is set again at " + pair.place() + ", which counts, as in Slurm; keep one");
      }
    }
    return this;
  }

  /** Fills in what these leave open. */
  Pairs over(Pairs defaults) {
    defaults.pairs.forEach(pairs::putIfAbsent);
    return this;
  }

  /** Empty for an empty value too. */
  Optional<Pair> peek(String key) {
    return Optional.ofNullable(pairs.get(key)).filter(pair -> !pair.value().isEmpty());
  }

  Optional<Pair> take(String key) {
    taken.add(key);
    return peek(key);
  }

  void reportRest(Report report) {
    pairs.forEach(
        (key, pair) -> {
          if (!taken.contains(key)) {
            LeftOut.report(key, pair, report);
          }
        });
  }
}
