package dev.allot.benchmarks.rig;

import java.util.Map;

/**
 * Describes a job in a way that can be submitted to either Allot or Slurm.
 *
 * @param user the index of its owner, where there are many
 */
public record JobShape(
    int user, int tasks, int minutes, String command, Map<String, String> environment) {
  public static JobShape small(String command) {
    return new JobShape(0, 1, 5, command, Map.of("PATH", "/bin"));
  }

  public JobShape by(int other) {
    return new JobShape(other, tasks, minutes, command, environment);
  }

  public String script() {
    return "#!/bin/sh\n" + command + "\n";
  }
}
