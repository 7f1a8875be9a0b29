package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobArray;
import dev.allot.api.v1.JobState;
import dev.allot.cli.shell.CommandException;
import dev.allot.slurm.Printable;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.values.TimeSpans;
import java.util.Locale;
import java.util.stream.Collectors;

/** Formats a job's id, state and result for people to read. */
public final class JobText {
  private static final int SIGNAL_BASE = 128;

  private JobText() {}

  /** Such as "Job 7 is FAILED (exit code 3)". */
  public static String summary(Job job) {
    String detail = detail(job);
    return Printable.line(
        "Job "
            + id(job)
            + " is "
            + JobStates.name(job.getState())
            + (detail.isEmpty() ? "" : " (" + detail + ")"));
  }

  /** "12_3" for a task, and the number for any other job or a whole array. */
  static String id(Job job) {
    return job.hasTask() ? ArrayRows.id(job) : job.getId();
  }

  /** Such as "7 pending, 2 running". */
  static String counts(JobArray array) {
    return array.getCountsList().stream()
        .filter(count -> count.getTasks() > 0)
        .map(
            count ->
                count.getTasks() + " " + JobStates.name(count.getState()).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(", "));
  }

  /** Why the job waits, or how it ended. */
  static String detail(Job job) {
    if (job.hasArray()) {
      boolean explains = !JobFacts.hasEnded(job) && !job.getReason().isEmpty();
      return "array: " + counts(job.getArray()) + (explains ? "; " + job.getReason() : "");
    }
    return switch (job.getState()) {
      case JOB_STATE_CANCELLED ->
          job.getCancelledBy().isEmpty() ? "" : "by " + job.getCancelledBy();
      case JOB_STATE_FAILED -> exit(job).isEmpty() ? job.getReason() : exit(job);
      default -> job.getReason();
    };
  }

  static String exit(Job job) {
    if (job.hasSignal()) {
      return "signal " + job.getSignal();
    }
    return job.hasExitCode() ? "exit code " + job.getExitCode() : "";
  }

  static String limit(Job job) {
    return job.hasTimeLimit() ? TimeSpans.compact(job.getTimeLimit().getSeconds()) : "unlimited";
  }

  /** As a shell would report the script, and never 0 unless the job completed. */
  public static int exitStatus(Job job) {
    if (job.getState() == JobState.JOB_STATE_COMPLETED) {
      return 0;
    }
    return job.hasSignal()
        ? SIGNAL_BASE + job.getSignal()
        : Math.max(CommandException.FAILED, job.getExitCode());
  }
}
