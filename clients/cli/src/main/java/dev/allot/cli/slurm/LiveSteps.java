package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.cli.shell.Shell;
import java.util.ArrayList;
import java.util.List;

/** Adds their steps to the jobs that run, for the commands that list steps. */
final class LiveSteps {
  private static final int NAMED = 5;

  private LiveSteps() {}

  static List<Job> of(Shell shell, List<Job> jobs, boolean runningOnly) {
    List<String> unreachable = new ArrayList<>();
    List<Job> whole = shell.client().jobs().withLiveSteps(jobs, runningOnly, unreachable::add);
    if (!unreachable.isEmpty()) {
      shell.warn(
          "the steps of job %s%s are left out, because its first node does not answer"
              .formatted(
                  String.join(", ", unreachable.subList(0, Math.min(NAMED, unreachable.size()))),
                  unreachable.size() > NAMED ? " and others" : ""));
    }
    return whole;
  }
}
