package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.JobSize;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.priority.fairshare.Price;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run counts for against limits.
 *
 * @param parts its parts of nodes, or none if this is only the least that a request takes
 */
public record Footprint(Resources amounts, List<NodeAllocation> parts) {
  /** Of a placement that is being considered. */
  public static Footprint of(
      Policy policy, JobSpec spec, String partition, List<NodeAllocation> parts) {
    JobSize size = JobSize.of(parts);
    return of(spec, size, Price.billing(policy, spec, partition, size.total()), parts);
  }

  /** Of a job's run. */
  public static Footprint of(Job job) {
    Run run = job.presentRun();
    return of(job.spec(), JobSize.of(run.parts()), run.billing(), run.parts());
  }

  /** The least that any run of a job counts for. */
  public static Footprint least(Policy policy, JobSpec spec, String partition) {
    JobSize size = JobSize.least(spec.request());
    return of(spec, size, Price.billing(policy, spec, partition, size.total()), List.of());
  }

  private static Footprint of(
      JobSpec spec, JobSize size, @Nullable Long billing, List<NodeAllocation> parts) {
    Resources amounts =
        size.total()
            .plus(
                Resources.of(
                    new String[] {Limits.BILLING, Limits.NODES, Limits.RUNNING},
                    new long[] {billing == null ? size.cpus() : billing, size.nodes(), 1}));
    Resources licences = spec.request().licences();
    for (String name : licences.names()) {
      amounts = amounts.plus(Limits.LICENCE + name, licences.get(name));
    }
    return new Footprint(amounts, parts);
  }

  public long get(String resource) {
    return amounts.get(resource);
  }

  /** Each amount times so many seconds. */
  public Resources over(double seconds) {
    List<String> names = amounts.names();
    return Resources.of(
        names.toArray(String[]::new),
        names.stream()
            .mapToLong(name -> Math.round((double) amounts.get(name) * seconds))
            .toArray());
  }
}
