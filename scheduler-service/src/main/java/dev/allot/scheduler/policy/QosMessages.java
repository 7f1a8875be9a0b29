package dev.allot.scheduler.policy;

import dev.allot.api.v1.Limits;
import dev.allot.engine.policy.Qos;
import dev.allot.engine.resources.Resources;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import dev.allot.platform.fields.Times;
import dev.allot.scheduler.messages.ResourceMessages;
import java.util.HashMap;
import java.util.Map;

/** Reads a QOS. */
final class QosMessages {
  private static final int MAX_GPU_TYPES = 100;

  private QosMessages() {}

  static Qos read(dev.allot.api.v1.Qos given) {
    if (given.getPerJob().getRunningJobs() != 0 || given.getPerJob().getSubmittedJobs() != 0) {
      throw ApiErrors.invalid(
          "qos.perJob", "takes no count of jobs. Set that in perUser or perAccount.");
    }
    return new Qos(
        Names.name("qos.name", given.getName()),
        Checks.rank("qos.rank", given.getRank()),
        Checks.access("qos.access", given.getAccess()),
        Times.seconds("qos.maxTime", given.getMaxTime()),
        limits("qos.perJob.", given.getPerJob()),
        limits("qos.perUser.", given.getPerUser()),
        limits("qos.perAccount.", given.getPerAccount()));
  }

  private static Resources limits(String prefix, Limits given) {
    Map<String, Long> limits = new HashMap<>();
    limits.put(Resources.CPU, amount(prefix + "cpus", given.getCpus()));
    limits.put(Resources.MEMORY, amount(prefix + "memoryMib", given.getMemoryMib()));
    limits.put(Resources.GPU, amount(prefix + "gpus", given.getGpus()));
    limits.put(Qos.NODES, amount(prefix + "nodes", given.getNodes()));
    limits.put(Qos.RUNNING, amount(prefix + "runningJobs", given.getRunningJobs()));
    limits.put(Qos.SUBMITTED, amount(prefix + "submittedJobs", given.getSubmittedJobs()));
    String types = prefix + "gpuTypes";
    Checks.atMost(types, given.getGpuTypesCount(), MAX_GPU_TYPES);
    given
        .getGpuTypesMap()
        .forEach(
            (type, count) ->
                limits.put(Resources.gpu(Names.name(types, type)), amount(types, count)));
    return ResourceMessages.resources(limits);
  }

  private static long amount(String field, long value) {
    return Checks.within(field, value, Checks.MAX_AMOUNT);
  }
}
