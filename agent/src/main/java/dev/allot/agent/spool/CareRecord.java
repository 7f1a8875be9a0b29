package dev.allot.agent.spool;

import dev.allot.agent.care.CareSettings;
import dev.allot.agent.limits.DeviceAssigner;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.v1.Job;
import dev.allot.slurm.launch.JobEnvironment;
import dev.allot.slurm.launch.ResourceLimit;
import java.time.Instant;
import java.util.regex.Pattern;

/** Writes the prologs, epilogs and scratch folder into a run's launch record. */
final class CareRecord {
  /** The owner's text, such as the job's name, is kept from programs that run as root. */
  private static final Pattern FOR_HOOKS =
      Pattern.compile(
          "SLURM_(JOB_(ID|USER|ACCOUNT|PARTITION|QOS|NODELIST|NUM_NODES|GPUS|RESERVATION)|JOBID|NODELIST|CLUSTER_NAME|ARRAY_(JOB|TASK)_ID|RESTART_COUNT)");

  private CareRecord() {}

  static FieldRecord of(CareSettings care, Run run, String node, DeviceAssigner.Grant grant) {
    FieldRecord fields =
        new FieldRecord()
            .add("job", run.getId().getJob())
            .add("node", node)
            .add("private_tmp", grant.cgroup() != null && !care.sharedTmp() ? 1 : 0)
            .add("kept_limits", ResourceLimit.names(care.keptLimits()))
            .add("hook_ms", care.periods().hook().toMillis())
            .add("launch_ms", care.periods().launch().toMillis())
            .add("unkillable_ms", care.periods().unkillable().toMillis());
    care.prologs().forEach(program -> fields.add("prolog", program.toString()));
    care.epilogs().forEach(program -> fields.add("epilog", program.toString()));
    if (care.scratch() == null) {
      fields.add("scratch_home", scratchHome(run));
    } else {
      fields.add("scratch", care.scratch().resolve(RunFile.stem(run.getId())).toString());
    }
    CareSettings.variables(node).forEach(variable -> fields.add("hook_env", variable));
    if (!care.prologs().isEmpty() || !care.epilogs().isEmpty()) {
      grant.hookVariables().forEach((name, value) -> fields.add("hook_env", name + "=" + value));
      JobEnvironment.of(run.getLaunch(), node).entrySet().stream()
          .filter(variable -> FOR_HOOKS.matcher(variable.getKey()).matches())
          .forEach(
              variable -> fields.add("hook_env", variable.getKey() + "=" + variable.getValue()));
    }
    return fields;
  }

  /** The same on all of the job's nodes, and not that of another cluster's job of the same id. */
  private static String scratchHome(Run run) {
    Job job = run.getLaunch().getJob();
    Instant submitted =
        Instant.ofEpochSecond(job.getSubmitTime().getSeconds(), job.getSubmitTime().getNanos());
    return "/tmp/allot-"
        + RunFile.stem(run.getId())
        + "-"
        + Long.toString(submitted.toEpochMilli(), Character.MAX_RADIX);
  }
}
