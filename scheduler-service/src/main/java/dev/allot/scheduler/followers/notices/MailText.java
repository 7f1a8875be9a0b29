package dev.allot.scheduler.followers.notices;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobState;
import dev.allot.slurm.Printable;
import dev.allot.slurm.jobs.JobEfficiency;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.values.MailEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The subject and body of the mail about one change of a job. */
record MailText(String subject, String body) {
  /**
   * The notice that a change earns, if its job asked for one.
   *
   * @param former the state before, or unspecified for a new job
   * @param job as it is now, which may be later than the change
   */
  static Optional<MailText> of(JobEvent event, JobState former, Job job, Set<MailEvent> wanted) {
    JobState state = event.getState();
    boolean waits = state == JobState.JOB_STATE_PENDING;
    boolean ended = !JobStates.ACTIVE.contains(state);
    boolean begun = state == JobState.JOB_STATE_RUNNING && former != JobState.JOB_STATE_SUSPENDED;
    boolean asked =
        (begun && wanted.contains(MailEvent.BEGIN))
            || (waits
                && former != JobState.JOB_STATE_UNSPECIFIED
                && wanted.contains(MailEvent.REQUEUE))
            || (ended && wanted.contains(MailEvent.END))
            || (ended && state != JobState.JOB_STATE_COMPLETED && wanted.contains(MailEvent.FAIL))
            || (state == JobState.JOB_STATE_TIMEOUT && wanted.contains(MailEvent.TIME_LIMIT));
    if (!asked) {
      return Optional.empty();
    }
    String id =
        job.hasTask() ? job.getTask().getArrayId() + "_" + job.getTask().getIndex() : job.getId();
    String subject =
        "Job %s (%s) %s"
            .formatted(
                id,
                Printable.line(job.getName()),
                begun ? "began" : waits ? "was requeued" : "ended: " + JobStates.name(state));
    List<String> lines =
        new ArrayList<>(List.of(subject + " at " + Timestamps.toString(event.getTime()) + "."));
    if (ended && job.getState() == state) {
      lines.add(job.getMessage());
      lines.addAll(job.hasArray() ? List.of() : new JobEfficiency(job).report());
      lines.add(
          job.hasStartTime() && !job.hasArray()
              ? "Output: " + Printable.line(job.getStdoutPath())
              : "");
    }
    return Optional.of(
        new MailText(
            subject,
            lines.stream()
                .filter(line -> !line.isEmpty())
                .collect(Collectors.joining("\n", "", "\n"))));
  }
}
