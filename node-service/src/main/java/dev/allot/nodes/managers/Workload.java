package dev.allot.nodes.managers;

import dev.allot.nodes.managers.formats.JobSighting;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a manager's last good workload query listed. */
record Workload(
    Map<String, JobSighting> byId, Map<String, List<JobSighting>> byName, Instant asked) {
  static final Workload UNKNOWN = of(List.of(), Instant.EPOCH);

  static Workload of(List<JobSighting> jobs, Instant asked) {
    return new Workload(
        jobs.stream()
            .collect(
                Collectors.toMap(
                    JobSighting::id, job -> job, (_, later) -> later, LinkedHashMap::new)),
        jobs.stream().collect(Collectors.groupingBy(JobSighting::name)),
        asked);
  }
}
