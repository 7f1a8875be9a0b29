package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Sizing;
import dev.allot.engine.model.resources.JobSize;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.Optional;

/** Checks a job's shape against a partition's bounds on nodes and memory. */
final class SizeChecks {
  private SizeChecks() {}

  /** The size is that of the job on the fewest nodes. */
  static Optional<Obstacle> obstacle(Partition partition, Qos qos, Request request, JobSize size) {
    int most = partition.maxNodesFor(qos);
    if (most > 0 && size.nodes() > most) {
      return of(
          "nodes",
          "PartitionNodeLimit",
          "partition %s limits a job's nodes to %d, and this one needs %d. Ask for less, or use another partition."
              .formatted(partition.name(), most, size.nodes()));
    }
    if (size.nodes() < partition.minNodesFor(qos)) {
      return of(
          "nodes",
          "PartitionNodeLimit",
          "partition %s limits a job's nodes to no fewer than %d, and this one may have %d. Ask for more, or use another partition."
              .formatted(partition.name(), partition.minNodesFor(qos), size.nodes()));
    }
    // A job with whole nodes holds all their memory, whatever it has asked for.
    JobSize asked =
        partition.sharing().applyTo(request).exclusive() && request.memory().mib() > 0
            ? JobSize.least(request.withNodes((int) size.nodes(), 0))
            : size;
    Sizing sizing = partition.sizing();
    if (request.memory().equals(Request.Memory.UNSTATED)) {
      return Optional.empty();
    }
    if (sizing.maxMemoryPerNodeMib() > 0
        && asked.memoryPerNodeMib() > sizing.maxMemoryPerNodeMib()) {
      return tooMuch(partition, sizing.maxMemoryPerNodeMib(), "node", asked.memoryPerNodeMib());
    }
    long perCpu = Math.ceilDiv(asked.total().get(Resources.MEMORY), Math.max(1, size.cpus()));
    return sizing.maxMemoryPerCpuMib() > 0 && perCpu > sizing.maxMemoryPerCpuMib()
        ? tooMuch(partition, sizing.maxMemoryPerCpuMib(), "CPU", perCpu)
        : Optional.empty();
  }

  private static Optional<Obstacle> tooMuch(
      Partition partition, long most, String unit, long asked) {
    return of(
        "memoryPerNodeMib",
        "MaxMemPerLimit",
        "partition %s gives a job at most %d MiB of memory for each %s, and this one needs %d. Ask for less, or use another partition."
            .formatted(partition.name(), most, unit, asked));
  }

  private static Optional<Obstacle> of(String field, String word, String message) {
    return Optional.of(new Obstacle("resources." + field, word, message));
  }
}
