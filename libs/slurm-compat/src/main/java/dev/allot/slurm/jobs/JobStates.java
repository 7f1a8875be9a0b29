package dev.allot.slurm.jobs;

import dev.allot.api.v1.JobState;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Converts job states to and from Slurm's names and short codes. */
public final class JobStates {
  /** The states of a job that has not ended. */
  public static final List<JobState> ACTIVE =
      List.of(
          JobState.JOB_STATE_PENDING,
          JobState.JOB_STATE_RUNNING,
          JobState.JOB_STATE_SUSPENDED,
          JobState.JOB_STATE_COMPLETING);

  /** The states of a job that holds nodes. */
  public static final List<JobState> HOLDING = ACTIVE.subList(1, ACTIVE.size());

  private static final List<JobState> ALL =
      Arrays.stream(JobState.values())
          .filter(
              state -> state != JobState.UNRECOGNIZED && state != JobState.JOB_STATE_UNSPECIFIED)
          .toList();

  /** Slurm's other states: a filter may name them, and no job is ever in one. */
  private static final List<String> NEVER_ENTERED =
      List.of(
          ("BOOT_FAIL BF  CONFIGURING CF RESIZING RS RESV_DEL_HOLD RD"
                  + " REQUEUE_FED RF REQUEUE_HOLD RH REVOKED RV SIGNALING SI SPECIAL_EXIT SE STAGE_OUT SO STOPPED ST")
              .split(" ", -1));

  private JobStates() {}

  public static String name(JobState state) {
    return ALL.contains(state) ? state.name().substring("JOB_STATE_".length()) : "UNKNOWN";
  }

  public static String code(JobState state) {
    return switch (state) {
      case JOB_STATE_PENDING -> "PD";
      case JOB_STATE_RUNNING -> "R";
      case JOB_STATE_COMPLETING -> "CG";
      case JOB_STATE_COMPLETED -> "CD";
      case JOB_STATE_FAILED -> "F";
      case JOB_STATE_CANCELLED -> "CA";
      case JOB_STATE_TIMEOUT -> "TO";
      case JOB_STATE_OUT_OF_MEMORY -> "OOM";
      case JOB_STATE_NODE_FAIL -> "NF";
      case JOB_STATE_SUSPENDED -> "S";
      case JOB_STATE_PREEMPTED -> "PR";
      case JOB_STATE_DEADLINE -> "DL";
      case JOB_STATE_REQUEUED -> "RQ";
      case JOB_STATE_UNSPECIFIED, UNRECOGNIZED -> "?";
    };
  }

  /** The states that these names, codes or "all" stand for. Empty if no job can be in any. */
  public static List<JobState> parse(List<String> words) {
    Set<JobState> states = EnumSet.noneOf(JobState.class);
    for (String word : words) {
      String upper = word.toUpperCase(Locale.ROOT);
      List<JobState> named =
          ALL.stream()
              .filter(
                  state ->
                      upper.equals("ALL") || upper.equals(name(state)) || upper.equals(code(state)))
              .toList();
      if (named.isEmpty() && !NEVER_ENTERED.contains(upper)) {
        throw new SyntaxException(
            "Invalid job state specified: "
                + Printable.line(word)
                + "; use "
                + ALL.stream().map(JobStates::name).collect(Collectors.joining(", "))
                + " or ALL");
      }
      states.addAll(named);
    }
    return List.copyOf(states);
  }

  public static String help() {
    return ALL.stream().map(state -> name(state) + "\n").collect(Collectors.joining());
  }
}
