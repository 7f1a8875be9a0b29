package dev.allot.engine.lifecycle.admission;

import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Sizing;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.queue.eligibility.Eligibility;
import dev.allot.engine.queue.eligibility.Footprint;
import java.util.stream.Stream;

/**
 * Gives a job what its first partition has for jobs that leave their nodes, CPUs or memory open,
 * and the CPUs that go with its memory.
 */
final class PartitionDefaults {
  private PartitionDefaults() {}

  static JobSpec applied(Eligibility eligibility, JobSpec spec) {
    Partition partition = eligibility.policy().partition(spec.partitions().getFirst()).orElse(null);
    if (partition == null) {
      return spec;
    }
    Sizing sizing = partition.sizing();
    Request request = withMemory(partition, withCpus(sizing, spec.request()));
    if (sizing.equals(Sizing.NONE)) {
      return spec.withRequest(request);
    }
    int fewest = eligibility.policy().qos(spec.qos()).map(partition::minNodesFor).orElse(0);
    boolean mayHaveThem =
        request.nodes() == 0
            ? request.tasks() == 0 || request.tasks() >= fewest
            : request.maxNodes() >= fewest;
    if (mayHaveThem && size(eligibility, spec, request).get(Limits.NODES) < fewest) {
      request = request.withNodes(fewest, request.maxNodes() > fewest ? request.maxNodes() : 0);
    }
    if (request.memory().equals(Request.Memory.UNSTATED)
        && !partition.sharing().applyTo(request).exclusive()) {
      request = withShareCut(sizing, request, size(eligibility, spec, request));
    }
    return spec.withRequest(withCpusForMemory(sizing.maxMemoryPerCpuMib(), request));
  }

  private static Footprint size(Eligibility eligibility, JobSpec spec, Request request) {
    return eligibility.footprint(spec.withRequest(request), spec.partitions().getFirst());
  }

  private static Request withCpus(Sizing sizing, Request request) {
    Request.Cpus cpus = request.cpus();
    return sizing.defaultCpusPerGpu() > 0
            && request.gpus().count() > 0
            && request.cpusPerTask() == 0
            && cpus.perGpu() == 0
        ? request.withCpus(
            new Request.Cpus(cpus.perNode(), sizing.defaultCpusPerGpu(), cpus.overcommit()))
        : request;
  }

  private static Request withMemory(Partition partition, Request request) {
    return !request.memory().equals(Request.Memory.UNSTATED)
        ? request
        : Stream.of(
                new Request.Memory(
                    Request.Memory.Per.GPU,
                    request.gpus().count() > 0 ? partition.sizing().defaultMemoryPerGpuMib() : 0),
                new Request.Memory(Request.Memory.Per.CPU, partition.defaultMemoryPerCpuMib()),
                new Request.Memory(
                    Request.Memory.Per.NODE, partition.sizing().defaultMemoryPerNodeMib()))
            .filter(memory -> memory.mib() > 0)
            .findFirst()
            .map(request::withMemory)
            .orElse(request);
  }

  /**
   * A job that states no memory gets its CPUs' share of a node's, or the most that it may have if
   * that is less or it would have no limit.
   */
  private static Request withShareCut(Sizing sizing, Request request, Footprint size) {
    long share = size.get(Resources.MEMORY) == 0 ? Long.MAX_VALUE : size.get(Resources.MEMORY);
    if (sizing.maxMemoryPerCpuMib() > 0
        && share / size.get(Resources.CPU) > sizing.maxMemoryPerCpuMib()) {
      return request.withMemory(
          new Request.Memory(Request.Memory.Per.CPU, sizing.maxMemoryPerCpuMib()));
    }
    return sizing.maxMemoryPerNodeMib() > 0
            && share / size.get(Limits.NODES) > sizing.maxMemoryPerNodeMib()
        ? request.withMemory(
            new Request.Memory(Request.Memory.Per.NODE, sizing.maxMemoryPerNodeMib()))
        : request;
  }

  private static Request withCpusForMemory(long mibPerCpu, Request request) {
    Request.Memory memory = request.memory();
    if (mibPerCpu == 0 || memory.mib() <= mibPerCpu) {
      return request;
    }
    int needed = (int) Math.min(Math.ceilDiv(memory.mib(), mibPerCpu), Short.MAX_VALUE);
    Request.Cpus cpus = request.cpus();
    return switch (memory.per()) {
      case NODE ->
          request.withCpus(
              new Request.Cpus(Math.max(cpus.perNode(), needed), cpus.perGpu(), cpus.overcommit()));
      case GPU ->
          request.withCpus(
              new Request.Cpus(cpus.perNode(), Math.max(cpus.perGpu(), needed), cpus.overcommit()));
      case CPU ->
          request
              .with()
              .cpusPerTask(
                  (int) Math.min((long) request.cpusForEachTask() * needed, Integer.MAX_VALUE))
              .memory(
                  new Request.Memory(Request.Memory.Per.CPU, Math.ceilDiv(memory.mib(), needed)))
              .build();
      case NOTHING, UNBOOKED -> request;
    };
  }
}
