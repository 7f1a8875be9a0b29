package dev.allot.slurm.sacct;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.Quantities;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.States;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.Moments;
import java.time.ZoneId;

/** A line of sacct: a job, or the step that is its script. */
record AccountRow(Job job, boolean step, ZoneId zone, boolean convertsUnits) {
  /** The signal number by which Slurm marks a script that could not be started. */
  private static final int LAUNCH_FAILURE = 53;

  String id() {
    return ArrayRows.id(job) + (step ? ".batch" : "");
  }

  String rawId() {
    return job.getId() + (step ? ".batch" : "");
  }

  /** For what belongs to the job and is blank on its step. */
  String ofJob(Object value) {
    return step ? "" : value.toString();
  }

  String state() {
    if (step && (wasStopped() || job.hasSignal() || neverLaunched())) {
      return "CANCELLED";
    }
    if (job.getState() == JobState.JOB_STATE_CANCELLED && !job.getCancelledBy().isEmpty()) {
      return "CANCELLED by " + job.getCancelledBy();
    }
    return States.name(job.getState());
  }

  String exitCode() {
    if (!step && wasStopped()) {
      return "0:0";
    }
    return job.getExitCode() + ":" + (neverLaunched() ? LAUNCH_FAILURE : job.getSignal());
  }

  long seconds() {
    return job.getRunTime().getSeconds();
  }

  long cpus() {
    return step ? job.getAllocation(0).getResources().getCpus() : JobFacts.cpus(job);
  }

  long nodes() {
    return step ? 1 : JobFacts.nodes(job);
  }

  String nodeList() {
    if (job.getAllocationCount() == 0) {
      return "None assigned";
    }
    return step ? job.getAllocation(0).getNode() : JobFacts.nodeList(job);
  }

  String time(boolean known, com.google.protobuf.Timestamp time) {
    return known ? Moments.format(time, zone) : "Unknown";
  }

  String submitTime() {
    return time(true, step ? job.getStartTime() : job.getSubmitTime());
  }

  String memory(long mib) {
    return convertsUnits || mib == 0 ? Memory.format(mib) : mib + "M";
  }

  String requested() {
    return ofJob(
        resources(
            JobFacts.requestedCpus(job),
            JobFacts.requestedGpus(job),
            JobFacts.requestedMemoryMib(job)));
  }

  String allocated() {
    if (job.getAllocationCount() == 0) {
      return "";
    }
    Quantities first = job.getAllocation(0).getResources();
    return step
        ? resources(cpus(), first.getGpus(), first.getMemoryMib())
        : resources(cpus(), JobFacts.gpus(job), JobFacts.memoryMib(job));
  }

  private String resources(long cpus, long gpus, long mib) {
    return (step ? "" : "billing=" + cpus + ",")
        + "cpu="
        + cpus
        + (gpus == 0 ? "" : ",gres/gpu=" + gpus)
        + (mib == 0 ? "" : ",mem=" + memory(mib))
        + ",node="
        + nodes();
  }

  private boolean wasStopped() {
    return switch (job.getState()) {
      case JOB_STATE_CANCELLED, JOB_STATE_TIMEOUT, JOB_STATE_NODE_FAIL, JOB_STATE_PREEMPTED -> true;
      default -> false;
    };
  }

  private boolean neverLaunched() {
    return job.getState() == JobState.JOB_STATE_FAILED && !job.hasExitCode() && !job.hasSignal();
  }
}
