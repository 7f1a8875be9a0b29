package dev.allot.agent.spool;

import dev.allot.agent.core.Times;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.v1.Job;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.launch.JobEnvironment;
import java.util.TreeMap;

/** Turns a run into what its supervisor reads. */
final class LaunchRecord {
  private static final String DEFAULT_OUTPUT = "slurm-%j.out";
  private static final int MAX_PATH = 4096;

  private LaunchRecord() {}

  static byte[] of(Run run, String node) {
    Launch launch = run.getLaunch();
    Job job = launch.getJob();
    Invocation invocation = launch.getInvocation();
    String output = job.getStdoutPath().isEmpty() ? DEFAULT_OUTPUT : job.getStdoutPath();
    String errors = job.getStderrPath().isEmpty() ? output : job.getStderrPath();
    boolean append =
        invocation.hasAppendOutput() ? invocation.getAppendOutput() : run.getId().getAttempt() > 1;
    Fields fields =
        new Fields()
            .add("owner", job.getOwner())
            .add("work_dir", job.getWorkDir())
            .add("stdout_path", path(output, job))
            .add("stderr_path", path(errors, job))
            .add("append", append ? 1 : 0)
            .add("suspended", run.getSuspended() ? 1 : 0)
            .add("umask", invocation.getUmask())
            .add("login", invocation.getLoginEnvironment() ? 1 : 0);
    if (run.hasTimeLimit()) {
      fields.add("limit", Times.duration(run.getTimeLimit()).toMillis());
    }
    invocation.getArgsList().forEach(argument -> fields.add("arg", argument));
    TreeMap<String, String> variables = new TreeMap<>(invocation.getEnvironmentMap());
    variables.keySet().removeIf(JobEnvironment::isJobVariable);
    variables.putAll(JobEnvironment.of(launch, node));
    variables.forEach((name, value) -> fields.add("env", name + "=" + value));
    return fields.add("script", launch.getScript()).complete().bytes();
  }

  /** A pattern can grow to megabytes, which the job's failure would quote to every reader. */
  private static String path(String pattern, Job job) {
    String path = FilePattern.expand(pattern, job);
    if (path.length() > MAX_PATH) {
      throw new IllegalArgumentException(
          "An output file's pattern gives a path of over 4,096 characters. Shorten it, or the job's name.");
    }
    return path;
  }
}
