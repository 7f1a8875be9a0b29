package dev.allot.nodes.drivers.managers;

import dev.allot.nodes.drivers.managers.formats.ReportedJob;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The jobs that a manager listed in its last successful query. */
record Workload(
    Map<String, ReportedJob> byId, Map<String, List<ReportedJob>> byName, Instant asked) {
  static final Workload UNKNOWN = of(List.of(), Instant.EPOCH);

  static Workload of(List<ReportedJob> jobs, Instant asked) {
    return new Workload(
        jobs.stream()
            .collect(
                Collectors.toMap(
                    ReportedJob::id, job -> job, (_, later) -> later, LinkedHashMap::new)),
        jobs.stream().collect(Collectors.groupingBy(ReportedJob::name)),
        asked);
  }
}
