package dev.allot.scheduler.jobs;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.engine.resources.Request;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import dev.allot.scheduler.messages.ResourceMessages;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks the fields that several job requests have. */
final class JobFields {
  private static final int MAX_VALUES = 10_000;
  private static final int MAX_TEXT = 1024;
  private static final long MAX_MEMORY_MIB = 1L << 40;
  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");

  private JobFields() {}

  static long id(String field, String text) {
    return number(field, text, "a job id, which is a number such as 42");
  }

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

  /** As in Slurm, the case of an account's name does not matter. */
  static String account(String field, String value) {
    return Names.name(field, value).toLowerCase(Locale.ROOT);
  }

  static Request resources(String field, ResourceRequest asked) {
    positive(field + ".nodes", asked.hasNodes(), asked.getNodes());
    positive(field + ".tasks", asked.hasTasks(), asked.getTasks());
    positive(field + ".tasksPerNode", asked.hasTasksPerNode(), asked.getTasksPerNode());
    positive(field + ".cpusPerTask", asked.hasCpusPerTask(), asked.getCpusPerTask());
    memory(field + ".memoryPerNodeMib", asked.getMemoryPerNodeMib());
    memory(field + ".memoryPerCpuMib", asked.getMemoryPerCpuMib());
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
    return ResourceMessages.request(asked);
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
