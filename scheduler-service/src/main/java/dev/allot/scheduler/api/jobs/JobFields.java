package dev.allot.scheduler.api.jobs;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.Request;
import dev.allot.mapping.ResourceMessages;
import dev.allot.mapping.SlurmNotation;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.limits.CallMemory;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Times;
import dev.allot.scheduler.store.history.JobFilter;
import dev.allot.slurm.values.FeatureSpec;
import dev.allot.slurm.values.GenericResources;
import dev.allot.slurm.values.HostList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the fields that several job requests have. */
final class JobFields {
  private static final int MAX_VALUES = 10_000;
  private static final int MAX_LICENCES = 100;
  private static final int MAX_GPU_TYPES = 64;
  private static final int MAX_HOST_LIST = 1 << 20;
  private static final int MAX_LISTED_NODES = 100_000;

  /** Enough for the longest. */
  private static final int HEAP_PER_NAME = 320;

  private static final int MAX_TEXT = 1024;
  private static final long MAX_MEMORY_MIB = 1L << 40;
  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");

  private JobFields() {}

  static long number(String field, String text, String what) {
    if (!NUMBER.matcher(text).matches()) {
      throw ApiErrors.invalid(field, ApiErrors.quote(text) + " is not " + what + ".");
    }
    return Long.parseLong(text);
  }

  /** The values of a filter. */
  static <V, T> Set<T> each(String field, List<V> values, BiFunction<String, V, T> check) {
    if (values.size() > MAX_VALUES) {
      throw ApiErrors.invalid(field, "has more than 10,000 values. Ask in several calls.");
    }
    return values.stream().map(value -> check.apply(field, value)).collect(Collectors.toSet());
  }

  static String text(String field, String value) {
    return Names.text(field, value, MAX_TEXT);
  }

  static String name(String field, String value) {
    if (value.isBlank()) {
      throw ApiErrors.invalid(field, "is empty. Give a name, or leave the field out.");
    }
    return text(field, value);
  }

  /** Also takes a file, and Pyxis's spellings "docker://NAME" and "REGISTRY#NAME". */
  static String image(String field, String value) {
    if (value.startsWith("/") || value.startsWith(".")) {
      return Names.text(field, value, Submission.MAX_PATH);
    }
    return value.isEmpty()
        ? ""
        : Names.image(field, value.replaceFirst("^docker://", "").replace('#', '/'));
  }

  static String unlessEmpty(String field, String value, BinaryOperator<String> check) {
    return value.isEmpty() ? "" : check.apply(field, value);
  }

  /** Names separated by commas. */
  static List<String> partitions(String field, String names) {
    return names.isEmpty()
        ? List.of()
        : Stream.of(text(field, names).split(",", -1))
            .map(name -> Names.name(field, name.strip()))
            .distinct()
            .toList();
  }

  /** A time before 1970 has passed like any other, but 0 would mean none. */
  static JobSpec.Timing timing(
      String prefix, Timestamp begin, Timestamp deadline, com.google.protobuf.Duration minTime) {
    long deadlineMillis = Times.millis(prefix + "deadline", deadline);
    return new JobSpec.Timing(
        Math.max(0, Times.millis(prefix + "beginTime", begin)),
        deadlineMillis < 0 ? 1 : deadlineMillis,
        Times.seconds(prefix + "minTime", minTime));
  }

  /** A list's filters, with its ids as the caller has resolved them. */
  static JobFilter filter(ListJobsRequest request, Set<Long> ids, Set<Long> arrays) {
    return new JobFilter(
        ids,
        arrays,
        each("states", request.getStatesList(), JobFields::stateName),
        each("owners", request.getOwnersList(), JobFields::text),
        each("accounts", request.getAccountsList(), Names::account),
        each("partitions", request.getPartitionsList(), JobFields::text),
        each("qos", request.getQosList(), JobFields::text),
        each("reservations", request.getReservationsList(), JobFields::text),
        each("names", request.getNamesList(), JobFields::text),
        request.hasSince() ? Times.millis("since", request.getSince()) : 0,
        request.hasUntil() ? Times.millis("until", request.getUntil()) : Long.MAX_VALUE,
        null);
  }

  private static String stateName(String field, JobState state) {
    return switch (state) {
      case JOB_STATE_UNSPECIFIED, UNRECOGNIZED ->
          throw ApiErrors.invalid(field, "holds a value that is no job state.");
      default -> state.name().substring("JOB_STATE_".length());
    };
  }

  static Request resources(String field, ResourceRequest asked) {
    positive(field + ".nodes", asked.hasNodes(), asked.getNodes());
    positive(field + ".tasks", asked.hasTasks(), asked.getTasks());
    positive(field + ".tasksPerNode", asked.hasTasksPerNode(), asked.getTasksPerNode());
    positive(field + ".cpusPerTask", asked.hasCpusPerTask(), asked.getCpusPerTask());
    memory(field + ".memoryPerNodeMib", asked.getMemoryPerNodeMib());
    memory(field + ".memoryPerCpuMib", asked.getMemoryPerCpuMib());
    memory(field + ".memoryPerGpuMib", asked.getMemoryPerGpuMib());
    positive(field + ".cpusPerGpu", asked.hasCpusPerGpu(), asked.getCpusPerGpu());
    positive(field + ".minCpusPerNode", asked.hasMinCpusPerNode(), asked.getMinCpusPerNode());
    GpuRequest gpus = asked.getGpus();
    if (gpus.getCount() < 0) {
      throw ApiErrors.invalid(field + ".gpus.count", "is negative. Give 0 or more.");
    }
    if (gpus.getPer() == GpuScope.UNRECOGNIZED) {
      throw ApiErrors.invalid(field + ".gpus.per", "is unknown. Use node, task or job.");
    }
    if (!gpus.getType().isEmpty()) {
      Names.name(field + ".gpus.type", gpus.getType());
      positive(field + ".gpus.count", true, gpus.getCount());
    }
    if (gpus.getTypesCount() > MAX_GPU_TYPES) {
      throw ApiErrors.invalid(field + ".gpus.types", "names over 64 types. Ask for fewer.");
    }
    gpus.getTypesMap()
        .forEach(
            (type, count) -> {
              Names.name(field + ".gpus.types", type);
              positive(field + ".gpus.types", true, count);
              positive(field + ".gpus.count", true, gpus.getCount());
            });
    SlurmNotation.read(
        field + ".genericResources",
        () -> GenericResources.checked(asked.getGenericResourcesMap()));
    positive(field + ".segment", asked.hasSegment(), asked.getSegment());
    positive(field + ".maxNodes", asked.hasMaxNodes(), asked.getMaxNodes());
    positive(field + ".switches", asked.hasSwitches(), asked.getSwitches());
    licences(field + ".licences", asked.getLicencesMap());
    SlurmNotation.read(
        field + ".constraint",
        () ->
            FeatureSpec.parse(
                Names.text(field + ".constraint", asked.getConstraint(), FeatureSpec.MAX_LENGTH)));
    hostList(field + ".nodeList", asked.getNodeList());
    hostList(field + ".excludedNodes", asked.getExcludedNodes());
    if (!asked.hasSwitchWait()) {
      return ResourceMessages.request(asked);
    }
    long wait = Times.seconds(field + ".switchWait", asked.getSwitchWait());
    if (!asked.hasSwitches()) {
      throw ApiErrors.invalid(
          field + ".switchWait", "has no effect without switches. Set that too, or leave it out.");
    }
    return ResourceMessages.request(
        asked.toBuilder().setSwitchWait(Durations.fromSeconds(wait)).build());
  }

  private static void licences(String field, Map<String, Long> counts) {
    if (counts.size() > MAX_LICENCES) {
      throw ApiErrors.invalid(field, "names over 100 licences. Ask for fewer.");
    }
    counts.forEach(
        (name, count) -> {
          if (count < 1 || count > Integer.MAX_VALUE) {
            throw ApiErrors.invalid(
                field,
                "asks for %d of %s. Give 1 to 2,147,483,647."
                    .formatted(count, ApiErrors.quote(name)));
          }
          Names.name(field, name);
        });
  }

  private static void hostList(String field, String list) {
    if (list.isEmpty()) {
      return;
    }
    long names =
        SlurmNotation.read(field, () -> HostList.size(Names.text(field, list, MAX_HOST_LIST)));
    if (names == 0) {
      throw ApiErrors.invalid(
          field, "names no node. Give a host list such as n[1-4], or leave it out.");
    }
    if (names > MAX_LISTED_NODES) {
      throw ApiErrors.invalid(
          field, "names over 100,000 nodes. Name fewer, or use a partition or a constraint.");
    }
    CallMemory.expanded(names * HEAP_PER_NAME);
  }

  private static void positive(String field, boolean given, int count) {
    if (given && count < 1) {
      throw ApiErrors.invalid(field, "is " + count + ". Give 1 or more.");
    }
  }

  private static void memory(String field, long mib) {
    if (mib < 0 || mib > MAX_MEMORY_MIB) {
      throw ApiErrors.invalid(field, "is out of range. Give MiB, or 0 for all of a node's memory.");
    }
  }
}
