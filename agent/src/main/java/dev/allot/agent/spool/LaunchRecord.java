package dev.allot.agent.spool;

import dev.allot.agent.cache.CacheAllocator;
import dev.allot.agent.care.CareSettings;
import dev.allot.agent.limits.DeviceAssigner;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.LimitWarning;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.slurm.launch.Apptainer;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.launch.GpuVariables;
import dev.allot.slurm.launch.JobEnvironment;
import dev.allot.slurm.launch.PbsEnvironment;
import dev.allot.slurm.launch.RawInvocation;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the file that tells a supervisor how to start a run. */
final class LaunchRecord {
  private static final String DEFAULT_OUTPUT = "slurm-%j.out";
  private static final int MAX_PATH = 4096;

  private LaunchRecord() {}

  static byte[] of(
      Run run, String node, StepSetup setup, DeviceAssigner.Grant grant, CareSettings care) {
    Launch launch = run.getLaunch();
    Job job = launch.getJob();
    Invocation invocation = launch.getInvocation();
    String output = job.getStdoutPath().isEmpty() ? DEFAULT_OUTPUT : job.getStdoutPath();
    String errors = job.getStderrPath().isEmpty() ? output : job.getStderrPath();
    boolean append =
        invocation.hasAppendOutput() ? invocation.getAppendOutput() : run.getId().getAttempt() > 1;
    FieldRecord fields =
        CareRecord.of(care, run, node, grant)
            .add("owner", job.getOwner())
            .add("work_dir", job.getWorkDir())
            .add("stdout_path", path(output, job))
            .add("stderr_path", path(errors, job))
            .add("append", append ? 1 : 0)
            .add("suspended", run.getSuspended() ? 1 : 0)
            .add("umask", invocation.getUmask())
            .add("login", invocation.getLoginEnvironment() ? 1 : 0);
    if (!job.getStdinPath().isEmpty()) {
      fields.add("stdin_path", path(job.getStdinPath(), job));
    }
    if (PbsEnvironment.isWanted(launch)) {
      fields.add("node_file", PbsEnvironment.nodeFile(job));
    }
    TimeLimits.add(fields, run);
    invocation.getSoftLimitsMap().forEach((name, amount) -> fields.add("ulimit." + name, amount));
    if (invocation.hasWarning()) {
      LimitWarning warning = invocation.getWarning();
      fields
          .add("warning", warning.getSignal())
          .add("warning_script", warning.getScriptOnly() ? 1 : 0)
          .add("warning_ms", warning.getSeconds() * 1000L);
    }
    add(fields, grant);
    StepRecord.add(fields, run, setup, grant);
    if (!run.getHolds() && !job.getContainerImage().isEmpty()) {
      addWrapper(fields, job, setup, grant, care);
      Apptainer.keptInside(RawInvocation.variables(invocation))
          .forEach((name, value) -> fields.add("env", name + "=" + value));
    }
    NodeShare share =
        run.getSharesList().stream()
            .filter(one -> one.getNode().equals(node))
            .findFirst()
            .orElse(NodeShare.getDefaultInstance());
    fields
        .add("node_count", Math.max(launch.getNodeCount(), run.getSharesCount()))
        .add(
            "gpu_indices",
            share.getGpuIndicesList().stream()
                .sorted()
                .map(String::valueOf)
                .collect(Collectors.joining(",")));
    grant.variables().forEach((name, value) -> fields.add("device_env", name + "=" + value));
    // Tasks get these from their node too, whatever srun exports.
    launch.getAccessMap().forEach((name, value) -> fields.add("device_env", name + "=" + value));
    RawInvocation.arguments(invocation).forEach(argument -> fields.add("arg", argument));
    Map<String, String> variables = RawInvocation.variables(invocation);
    JobEnvironment.removeJobVariables(variables, true);
    variables.putAll(JobEnvironment.of(launch, node));
    if (!grant.variables().isEmpty()) {
      variables.keySet().removeAll(GpuVariables.ALL);
    }
    if (!run.getHolds()) {
      variables.putAll(JobEnvironment.ofComponent(job));
    }
    run.getComponentPortsList().forEach(port -> variables.putAll(port.getVariablesMap()));
    variables.putAll(grant.variables());
    variables.putAll(launch.getAccessMap());
    variables.forEach((name, value) -> fields.add("env", name + "=" + value));
    return fields.add("script", launch.getScript()).complete().bytes();
  }

  /** The CPUs that a record binds its run to, as far as it can be read. */
  static List<Integer> cpus(byte[] record) {
    return numbers(record, "cpus").boxed().toList();
  }

  static int ways(byte[] record) {
    return numbers(record, CacheAllocator.WAYS).findFirst().orElse(0);
  }

  static IntStream numbers(byte[] record, String key) {
    return Arrays.stream(FieldRecord.parse(record).getOrDefault(key, "").split(",", -1))
        .filter(word -> word.matches("\\d{1,9}"))
        .mapToInt(Integer::parseInt);
  }

  /** The script's own folder is in /tmp, which a container has too. */
  private static void addWrapper(
      FieldRecord fields, Job job, StepSetup setup, DeviceAssigner.Grant grant, CareSettings care) {
    List<String> folders =
        Stream.of(
                job.getWorkDir(),
                care.scratch(),
                setup.helper() == null ? null : setup.helper().home())
            .filter(Objects::nonNull)
            .map(Object::toString)
            .toList();
    Apptainer.words(setup.apptainer(), job.getContainerImage(), folders, grant.variables())
        .forEach(word -> fields.add("wrapper", word));
    if (setup.helper() != null) {
      fields.add("env", "APPTAINERENV_APPEND_PATH=" + setup.helper().home().resolve("bin"));
    }
  }

  private static void add(FieldRecord fields, DeviceAssigner.Grant grant) {
    fields.add("memory_bytes", grant.memoryBytes()).add(CacheAllocator.WAYS, grant.ways());
    if (!grant.cpus().isEmpty()) {
      fields.add(
          "cpus", grant.cpus().stream().map(String::valueOf).collect(Collectors.joining(",")));
    }
    if (grant.cgroup() != null) {
      fields.add("cgroup", grant.cgroup().toString());
    }
    grant.deniedDevices().forEach(device -> fields.add("denied_device", device.toString()));
  }

  /** A pattern can grow to megabytes, which the job's failure would quote to every reader. */
  private static String path(String pattern, Job job) {
    String path = FilePattern.expand(pattern, job);
    if (path.length() > MAX_PATH) {
      throw new IllegalArgumentException(
          "An input or output file's pattern gives a path of over 4,096 characters. Shorten it, or the job's name.");
    }
    return path;
  }
}
