package dev.allot.mapping.policy;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.allot.api.v1.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.SubmissionRule;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.JobSize;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.mapping.JobAttributes;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Something of a job that a rule's expressions can read, as {@code job.NAME}. */
record RuleVariable(String name, CelType type, Function<SubmissionRule.Facts, Object> value) {
  private static final CelType TEXTS = ListType.create(SimpleType.STRING);
  private static final CelType COUNTS = MapType.create(SimpleType.STRING, SimpleType.INT);

  /** What stands for no time limit, so that it is above every other. */
  static final Duration UNLIMITED = Duration.ofDays(36_500);

  /** How to tell that a job has stated something. */
  static final Map<String, Predicate<JobSpec>> STATED =
      ImmutableMap.of(
          "partition",
          job -> !job.partitions().isEmpty(),
          "account",
          job -> !job.account().isEmpty(),
          "qos",
          job -> !job.qos().isEmpty(),
          "timeLimit",
          job -> job.limitSeconds() != JobSpec.DEFAULT_LIMIT,
          "memory",
          job -> !job.request().memory().equals(Request.Memory.UNSTATED),
          "nodes",
          job -> job.request().nodes() > 0,
          "tasks",
          job -> job.request().tasks() > 0,
          "cpusPerTask",
          job -> job.request().cpusPerTask() > 0);

  static final List<RuleVariable> ALL =
      List.of(
          text("user", JobSpec::owner),
          text("account", JobSpec::account),
          new RuleVariable("accounts", TEXTS, SubmissionRule.Facts::accounts),
          text("partition", job -> job.partitions().isEmpty() ? "" : job.partitions().getFirst()),
          ofJob("partitions", TEXTS, JobSpec::partitions),
          text("qos", JobSpec::qos),
          text("reservation", JobSpec::reservation),
          text("name", JobSpec::name),
          text("comment", JobSpec::comment),
          text("image", job -> job.payload().image()),
          text("workDir", job -> job.payload().paths().workDir()),
          text("wckey", job -> attributes(job).getWckey()),
          text("extra", job -> attributes(job).getExtra()),
          text("command", job -> attributes(job).getCommand()),
          text("submitHost", job -> attributes(job).getSubmitHost().replaceFirst("\\..*", "")),
          ofJob(
              "interactive",
              SimpleType.BOOL,
              job -> attributes(job).getSubmitLine().matches("(?s)(\\S*/)?(srun|salloc)\\b.*")),
          ofJob(
              "timeLimit",
              SimpleType.DURATION,
              job ->
                  job.limitSeconds() == JobSpec.NO_LIMIT
                      ? UNLIMITED
                      : Duration.ofSeconds(job.limitSeconds())),
          ofJob("nice", SimpleType.INT, job -> (long) job.nice()),
          ofJob("requeue", SimpleType.BOOL, job -> job.requeue() != JobSpec.Requeue.NEVER),
          ofJob("heterogeneous", SimpleType.BOOL, job -> job.component().exists()),
          new RuleVariable("arrayTasks", SimpleType.INT, SubmissionRule.Facts::arrayTasks),
          size("nodes", JobSize::nodes),
          size("cpus", JobSize::cpus),
          size("gpus", JobSize::gpus),
          size("gpusPerNode", size -> Math.ceilDiv(size.gpus(), size.nodes())),
          size("memoryMib", size -> size.total().get(Resources.MEMORY)),
          size("memoryPerNodeMib", JobSize::memoryPerNodeMib),
          size("memoryPerCpuMib", JobSize::memoryPerCpuMib),
          count("maxNodes", request -> Math.max(request.nodes(), request.maxNodes())),
          count("tasks", Request::leastTasks),
          count("tasksPerNode", Request::tasksPerNode),
          count("cpusPerTask", Request::cpusForEachTask),
          count("cpusPerGpu", request -> request.cpus().perGpu()),
          ofJob("exclusive", SimpleType.BOOL, job -> job.request().exclusive()),
          text("gpuType", job -> job.request().gpus().type()),
          ofJob(
              "gpuTypes",
              TEXTS,
              job ->
                  Stream.concat(
                          Stream.of(job.request().gpus().type()).filter(type -> !type.isEmpty()),
                          amounts(job.request().onEachNode(), Resources.GPU + ":")
                              .keySet()
                              .stream())
                      .toList()),
          text("constraint", job -> job.request().constraints().features().text()),
          ofJob("features", TEXTS, job -> features(job.request().constraints().features())),
          ofJob(
              "nodeList",
              TEXTS,
              job -> job.request().constraints().listed().stream().sorted().toList()),
          ofJob(
              "excludedNodes",
              TEXTS,
              job -> job.request().constraints().excluded().stream().sorted().toList()),
          ofJob("licences", COUNTS, job -> amounts(job.request().licences(), "")),
          ofJob(
              "genericResources",
              COUNTS,
              job -> amounts(job.request().onEachNode(), Resources.GENERIC)),
          new RuleVariable("stated", TEXTS, facts -> stated(facts.stated())));

  private static RuleVariable ofJob(String name, CelType type, Function<JobSpec, Object> value) {
    return new RuleVariable(name, type, facts -> value.apply(facts.given()));
  }

  private static RuleVariable text(String name, Function<JobSpec, Object> value) {
    return ofJob(name, SimpleType.STRING, value);
  }

  private static RuleVariable count(String name, ToLongFunction<Request> value) {
    return ofJob(name, SimpleType.INT, job -> value.applyAsLong(job.request()));
  }

  private static RuleVariable size(String name, ToLongFunction<JobSize> value) {
    return new RuleVariable(name, SimpleType.INT, facts -> value.applyAsLong(facts.size().get()));
  }

  private static Job attributes(JobSpec job) {
    return JobAttributes.unpack(job).build();
  }

  private static List<String> features(Constraints.Features features) {
    return Stream.concat(
            features.anyOf().stream(),
            features.counts().stream().flatMap(count -> count.anyOf().stream()))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private static Map<String, Long> amounts(Resources resources, String prefix) {
    Map<String, Long> amounts = new TreeMap<>();
    resources
        .only(prefix)
        .forEach((name, amount) -> amounts.put(name.substring(prefix.length()), amount));
    return amounts;
  }

  private static List<String> stated(JobSpec job) {
    return List.copyOf(Maps.filterValues(STATED, test -> test.test(job)).keySet());
  }
}
