package dev.allot.agent.spool;

import dev.allot.agent.care.Care;
import dev.allot.api.internal.v1.Run;
import dev.allot.slurm.launch.JobEnvironment;
import java.util.regex.Pattern;

/** The part of a launch record that says what the site does before and after a run. */
final class CareRecord {
  /** The owner's text, such as the job's name, is kept from programs that run as root. */
  private static final Pattern FOR_HOOKS =
      Pattern.compile(
          "SLURM_(JOB_(ID|USER|ACCOUNT|PARTITION|QOS|NODELIST|NUM_NODES|GPUS)|JOBID|ARRAY_(JOB|TASK)_ID|RESTART_COUNT)");

  private CareRecord() {}

  static Fields of(Care care, Run run, String node) {
    Fields fields =
        new Fields()
            .add("job", run.getId().getJob())
            .add("hook_ms", care.periods().hook().toMillis())
            .add("launch_ms", care.periods().launch().toMillis())
            .add("unkillable_ms", care.periods().unkillable().toMillis());
    if (care.prolog() != null) {
      fields.add("prolog", care.prolog().toString());
    }
    if (care.epilog() != null) {
      fields.add("epilog", care.epilog().toString());
    }
    if (care.scratch() != null) {
      fields.add("scratch", care.scratch().resolve(RunFile.stem(run.getId())).toString());
    }
    Care.variables(node).forEach(variable -> fields.add("hook_env", variable));
    if (care.prolog() != null || care.epilog() != null) {
      JobEnvironment.of(run.getLaunch(), node).entrySet().stream()
          .filter(variable -> FOR_HOOKS.matcher(variable.getKey()).matches())
          .forEach(
              variable -> fields.add("hook_env", variable.getKey() + "=" + variable.getValue()));
    }
    return fields;
  }
}
