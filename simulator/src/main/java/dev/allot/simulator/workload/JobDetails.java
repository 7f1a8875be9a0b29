package dev.allot.simulator.workload;

import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.List;

/**
 * What a sacct export says of a job beyond its size and times. What is unknown is 0 or empty.
 *
 * @param hasPartitionLimit whether its time limit was whatever its partition allowed
 * @param fault why these details cannot be relied on, if they cannot
 */
public record JobDetails(
    String userName,
    List<String> partitions,
    String qos,
    String reservation,
    int nodes,
    Request.Memory memory,
    Request.Gpus gpus,
    Resources licences,
    boolean hasPartitionLimit,
    String fault) {
  public static final JobDetails NONE = inDoubt("");

  static JobDetails inDoubt(String fault) {
    return new JobDetails(
        "",
        List.of(),
        "",
        "",
        0,
        Request.Memory.UNSTATED,
        Request.Gpus.NONE,
        Resources.NONE,
        false,
        fault);
  }
}
