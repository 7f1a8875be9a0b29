package dev.allot.slurm.commands.scontrol;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobStep;
import dev.allot.slurm.commands.squeue.SqueueField;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.JobSteps;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;

/** Formats a step as "scontrol show step" does. */
public final class StepDescription {
  private StepDescription() {}

  public static KeyValueRecord of(Job job, JobStep step, SqueueField.Style style) {
    return new KeyValueRecord()
        .line(
            "StepId=%s.%s UserId=%s StartTime=%s TimeLimit=%s",
            job.hasComponent() ? job.getId() : ArrayRows.id(job),
            JobSteps.name(step),
            SqueueField.text("U", job, style),
            style.times().format(step.getStartTime()),
            step.hasTimeLimit() ? TimeSpans.full(step.getTimeLimit().getSeconds()) : "UNLIMITED")
        .line(
            "State=%s Partition=%s NodeList=%s",
            JobStates.name(job.getState()), job.getPartition(), step.getNodeList())
        .line(
            "Nodes=%s CPUs=%s Tasks=%s Name=%s Network=(null)",
            step.getNodes(), step.getCpus(), step.getTasks(), step.getName())
        .line(
            "TRES=%s",
            "cpu="
                + step.getCpus()
                + (step.getGpus() == 0 ? "" : ",gres/gpu=" + step.getGpus())
                + (step.getMemoryMib() == 0 ? "" : ",mem=" + Memory.format(step.getMemoryMib()))
                + ",node="
                + step.getNodes())
        .line("ResvPorts=(null)")
        .line("CPUFreqReq=Default");
  }
}
