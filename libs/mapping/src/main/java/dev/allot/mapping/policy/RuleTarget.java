package dev.allot.mapping.policy;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.mapping.ResourceMessages;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.cel.common.types.CelType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * Something of a job that a rule can set. A value that the field does not take throws
 * IllegalArgumentException.
 */
record RuleTarget(String name, CelType type, BiFunction<JobSpec, Object, JobSpec> setter) {
  private static final int MAX_COUNT = 1_000_000;
  private static final int MAX_TEXT = 1024;

  /** In the order in which they are set. */
  static final List<RuleTarget> ALL =
      List.of(
          text(
              "partition",
              (job, names) ->
                  job.withPartitions(
                      Splitter.on(',')
                          .trimResults()
                          .omitEmptyStrings()
                          .splitToStream(names)
                          .distinct()
                          .toList())),
          text("account", JobSpec::withAccount),
          text("qos", JobSpec::withQos),
          text("reservation", JobSpec::withReservation),
          text("comment", (job, comment) -> job.withComment(Printable.line(comment))),
          new RuleTarget(
              "timeLimit",
              SimpleType.DURATION,
              (job, limit) -> job.withLimitSeconds(seconds((Duration) limit))),
          new RuleTarget(
              "nice",
              SimpleType.INT,
              (job, nice) ->
                  job.withNice((int) within((Long) nice, -Integer.MAX_VALUE, Integer.MAX_VALUE))),
          new RuleTarget(
              "requeue",
              SimpleType.BOOL,
              (job, again) ->
                  job.withRequeue(
                      (Boolean) again ? JobSpec.Requeue.ALWAYS : JobSpec.Requeue.NEVER)),
          resource(
              "exclusive",
              SimpleType.BOOL,
              (request, whole) -> request.setExclusive((Boolean) whole)),
          resource(
              "constraint",
              SimpleType.STRING,
              (request, text) -> request.setConstraint((String) text)),
          resource(
              "excludedNodes",
              SimpleType.STRING,
              (request, hosts) -> request.setExcludedNodes((String) hosts)),
          resource(
              "gpus",
              SimpleType.INT,
              (request, count) -> request.getGpusBuilder().setCount(count(count))),
          resource(
              "gpuType",
              SimpleType.STRING,
              (request, type) -> request.getGpusBuilder().setType((String) type)),
          resource(
              "cpusPerTask",
              SimpleType.INT,
              (request, count) -> request.setCpusPerTask(count(count))),
          resource(
              "cpusPerGpu",
              SimpleType.INT,
              (request, count) -> request.setCpusPerGpu(count(count))),
          resource(
              "memoryPerNodeMib",
              SimpleType.INT,
              (request, mib) -> request.setMemoryPerNodeMib(amount(mib))),
          resource(
              "memoryPerCpuMib",
              SimpleType.INT,
              (request, mib) -> request.setMemoryPerCpuMib(amount(mib))),
          resource(
              "memoryPerGpuMib",
              SimpleType.INT,
              (request, mib) -> request.setMemoryPerGpuMib(amount(mib))),
          resource(
              "licences",
              MapType.create(SimpleType.STRING, SimpleType.INT),
              (request, counts) ->
                  ((Map<?, ?>) counts)
                      .forEach(
                          (name, count) -> request.putLicences((String) name, amount(count)))));

  private static RuleTarget text(String name, BiFunction<JobSpec, String, JobSpec> setter) {
    return new RuleTarget(
        name,
        SimpleType.STRING,
        (job, value) -> {
          checkArgument(
              ((String) value).length() <= MAX_TEXT, "the %s is over 1,024 characters long", name);
          return setter.apply(job, (String) value);
        });
  }

  private static RuleTarget resource(
      String name, CelType type, BiConsumer<ResourceRequest.Builder, Object> setter) {
    return new RuleTarget(
        name,
        type,
        (job, value) -> {
          ResourceRequest.Builder request = ResourceMessages.message(job.request()).toBuilder();
          setter.accept(request, value);
          try {
            return job.withRequest(ResourceMessages.request(request.build()));
          } catch (SyntaxException wrong) {
            throw new IllegalArgumentException(wrong.getMessage(), wrong);
          }
        });
  }

  private static long seconds(Duration limit) {
    return limit.compareTo(RuleVariable.UNLIMITED) >= 0
        ? JobSpec.NO_LIMIT
        : within(limit.toSeconds(), 1, Long.MAX_VALUE);
  }

  private static int count(Object value) {
    return (int) within((Long) value, 0, MAX_COUNT);
  }

  private static long amount(Object value) {
    return within((Long) value, 0, Ranges.MAX_AMOUNT);
  }

  private static long within(long value, long least, long most) {
    checkArgument(value >= least && value <= most, "%s is out of range", value);
    return value;
  }
}
