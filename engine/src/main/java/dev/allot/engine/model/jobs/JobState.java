package dev.allot.engine.model.jobs;

/** Where a job is in its life. */
public enum JobState {
  PENDING,
  RUNNING,
  /** Its processes are stopped while a job of a higher tier has its CPUs. */
  SUSPENDED,
  /** Its run is being stopped, and then it is cancelled. Users see COMPLETING. */
  CANCELLING,
  /** Its run is being stopped, and then it waits again. Users see COMPLETING. */
  REQUEUING,
  /** Its run is being stopped, and then it has been preempted. Users see COMPLETING. */
  PREEMPTING,
  /** An array whose tasks have all become jobs, not all of which have ended. Users see RUNNING. */
  DEALT_OUT,
  COMPLETED,
  FAILED,
  CANCELLED,
  TIMEOUT,
  OUT_OF_MEMORY,
  NODE_FAIL,
  PREEMPTED,
  DEADLINE;

  /** Whether the job has a run that holds nodes. */
  public boolean holdsNodes() {
    return this == RUNNING || this == SUSPENDED || isStopping();
  }

  public boolean isStopping() {
    return this == CANCELLING || this == REQUEUING || this == PREEMPTING;
  }

  public boolean hasEnded() {
    return this != PENDING && this != DEALT_OUT && !holdsNodes();
  }

  public String slurmName() {
    return isStopping() ? "COMPLETING" : this == DEALT_OUT ? "RUNNING" : name();
  }
}
