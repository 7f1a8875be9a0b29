package dev.allot.scheduler.api.jobs;

import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.slurm.options.Components;
import dev.allot.slurm.submit.sbatch.ComponentFields;
import java.util.List;

/** Makes a whole request of each later component of a heterogeneous job. */
final class ComponentRequests {
  /** A later component's first node runs this until the leader's script has ended. */
  private static final String SCRIPT =
      "#!/bin/sh\n# Holds a component of a heterogeneous job.\nexec sleep 2147483647\n";

  private ComponentRequests() {}

  static List<SubmitJobRequest> of(SubmitJobRequest leader, String prefix) {
    if (leader.getComponentsCount() >= Components.MAX) {
      throw ApiErrors.invalid(
          prefix + "components", "are more than 127. Join those that are alike.");
    }
    if (leader.getComponentsCount() > 0 && (leader.hasArray() || leader.getProfileScale() != 0)) {
      throw ApiErrors.invalid(
          prefix + "components",
          "cannot go with an array or a profiling run. Submit each heterogeneous job by itself.");
    }
    return leader.getComponentsList().stream().map(own -> whole(leader, own, prefix)).toList();
  }

  private static SubmitJobRequest whole(
      SubmitJobRequest leader, SubmitJobRequest own, String prefix) {
    SubmitJobRequest.Builder whole =
        SubmitJobRequest.newBuilder()
            .setScript(SCRIPT)
            .setIgnoreDirectives(true)
            .setLoginEnvironment(false)
            .setStdoutPath("/dev/null")
            .setSubmitHost(leader.getSubmitHost())
            .setSubmitDir(leader.getSubmitDir())
            .setCommand(leader.getCommand())
            .setSubmitLine(leader.getSubmitLine());
    leader
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (field.getName().matches("work_dir|account|qos|time_limit|name|comment|wckey|nice")
                  || (field.getName().equals("signal")
                      && !leader.getSignal().matches("(?i)R?BR?:.*"))) {
                whole.setField(field, value);
              }
            });
    own.getAllFields()
        .forEach(
            (field, value) -> {
              if (!ComponentFields.OWN.contains(field.getName())) {
                throw ApiErrors.invalid(
                    prefix + "components",
                    "cannot set " + field.getJsonName() + ". Set it for the whole job.");
              }
              whole.setField(field, value);
            });
    return whole.build();
  }
}
