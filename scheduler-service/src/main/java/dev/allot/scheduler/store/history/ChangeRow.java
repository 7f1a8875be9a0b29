package dev.allot.scheduler.store.history;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobState;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.Optional;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** One change of a job's state. */
@Entity
@Immutable
@Table(name = "job_changes")
class ChangeRow {
  @Id long id;
  long jobId;
  String owner = "";
  String state = "";
  int attempt;
  long millis;
  @Nullable Integer exitCode;
  @Nullable Integer signal;

  JobEvent event() {
    JobEvent.Builder event =
        JobEvent.newBuilder()
            .setCursor(Long.toString(id))
            .setJobId(Long.toString(jobId))
            .setOwner(owner)
            .setState(JobState.valueOf("JOB_STATE_" + state))
            .setAttempt(attempt)
            .setTime(Timestamps.fromMillis(millis));
    Optional.ofNullable(exitCode).ifPresent(event::setExitCode);
    Optional.ofNullable(signal).ifPresent(event::setSignal);
    return event.build();
  }
}
