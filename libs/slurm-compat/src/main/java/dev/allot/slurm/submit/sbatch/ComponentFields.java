package dev.allot.slurm.submit.sbatch;

import dev.allot.api.v1.SubmitJobRequest;
import java.util.Set;

/** Says which fields of a submission each component of a heterogeneous job has for itself. */
public final class ComponentFields {
  public static final Set<String> OWN =
      Set.of(
          "resources",
          "partition",
          "account",
          "qos",
          "reservation",
          "time_limit",
          "name",
          "comment",
          "wckey",
          "extra",
          "nice");

  private ComponentFields() {}

  /**
   * The own fields of a later component. Its others, such as an output file, concern the whole job,
   * and go to the leader if that lacks them.
   */
  static SubmitJobRequest split(
      SubmitJobRequest.Builder component, SubmitJobRequest.Builder leader) {
    SubmitJobRequest.Builder own = SubmitJobRequest.newBuilder();
    component
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (OWN.contains(field.getName())) {
                own.setField(field, value);
              } else if (!field.isRepeated() && !leader.hasField(field)) {
                leader.setField(field, value);
              }
            });
    return own.build();
  }
}
