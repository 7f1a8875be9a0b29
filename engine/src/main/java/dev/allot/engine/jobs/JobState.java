package dev.allot.engine.jobs;

/** Where a job is in its life. */
public enum JobState {
  PENDING,
  RUNNING,
  /** Its run is being stopped, and then it is cancelled. Users see COMPLETING. */
  CANCELLING,
  /** Its run is being stopped, and then it waits again. Users see COMPLETING. */
  REQUEUING,
  COMPLETED,
  FAILED,
  CANCELLED,
  TIMEOUT,
  NODE_FAIL;

  /** Whether the job has a run that holds nodes. */
  public boolean holdsNodes() {
    return this == RUNNING || isStopping();
  }

  public boolean isStopping() {
    return this == CANCELLING || this == REQUEUING;
  }

  public boolean hasEnded() {
    return this != PENDING && !holdsNodes();
  }

  public String slurmName() {
    return isStopping() ? "COMPLETING" : name();
  }
}
