package dev.allot.cli.steps.port;

/** One of a job's nodes, by its index in the allocation. */
public record JobNode(JobPorts job, int share) {
  public String name() {
    return job.job().getAllocation(share).getNode();
  }
}
