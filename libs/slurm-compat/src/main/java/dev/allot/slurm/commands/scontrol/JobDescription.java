package dev.allot.slurm.commands.scontrol;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.commands.squeue.SqueueField;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobTres;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.values.TimeSpans;
import java.util.List;
import java.util.Locale;

/** Formats a job as "scontrol show job" does. Features that Allot lacks appear as unused. */
public record JobDescription(Job job, SqueueField.Style style, boolean details) {
  public KeyValueRecord description() {
    ResourceRequest asked = job.getResources();
    KeyValueRecord description = new KeyValueRecord();
    if (job.hasTask() || job.hasArray()) {
      description.line(
          "JobId=%s ArrayJobId=%s ArrayTaskId=%s JobName=%s",
          job.getId(),
          field("F"),
          field("K")
              + (job.getArray().getThrottle() == 0
                  ? ""
                  : " ArrayTaskThrottle=" + job.getArray().getThrottle()),
          job.getName());
    } else if (job.hasComponent()) {
      description
          .line(
              "JobId=%s HetJobId=%s HetJobOffset=%s JobName=%s",
              job.getId(), field("HetJobID"), field("HetJobOffset"), job.getName())
          .line("HetJobIdSet=%s", field("HetJobIDSet"));
    } else {
      description.line("JobId=%s JobName=%s", job.getId(), job.getName());
    }
    description
        .line(
            "UserId=%s(%s) GroupId=%s(%s) MCS_label=N/A",
            job.getOwner(), field("U"), field("g"), field("G"))
        .line(
            "Priority=%s Nice=%s Account=%s QOS=%s",
            field("Q"),
            job.getNice(),
            job.getAccount(),
            field("q") + (job.getWckey().isEmpty() ? "" : " WCKey=" + job.getWckey()))
        .line(
            "JobState=%s Reason=%s Dependency=%s",
            field("T"), JobFacts.reason(job).replace(' ', '_'), field("E"))
        .line(
            "Requeue=%s Restarts=%s BatchFlag=1 Reboot=0 ExitCode=%s",
            field("Requeue"),
            field("RestartCnt"),
            job.getDetailsWithheld() ? "N/A" : job.getExitCode() + ":" + job.getSignal())
        .lineIf(
            details && !job.getDetailsWithheld(),
            "DerivedExitCode=%s",
            JobFacts.worstStep(job).getExitCode() + ":" + JobFacts.worstStep(job).getSignal());
    times(description)
        .line("Partition=%s AllocNode:Sid=%s:0", job.getPartition(), field("AllocNodes"))
        .line(
            "ReqNodeList=%s ExcNodeList=%s",
            KeyValueRecord.orNull(asked.getNodeList()),
            KeyValueRecord.orNull(asked.getExcludedNodes()))
        .line(
            "NodeList=%s",
            field("N") + (job.hasPlannedStart() ? " SchedNodeList=" + field("Y") : ""))
        .lineIf(job.getAllocationCount() > 0, "BatchHost=%s", field("B"))
        .line(
            "NumNodes=%s NumCPUs=%s NumTasks=%s CPUs/Task=%s ReqB:S:C:T=0:0:*:*",
            field("D")
                + (job.getAllocationCount() == 0 && asked.hasNodes()
                    ? "-" + field("MaxNodes")
                    : ""),
            field("C"),
            field("NumTasks"),
            field("cpus-per-task"))
        .line("TRES=%s", field("tres-alloc"))
        .line("Socks/Node=* NtasksPerN:B:S:C=%s CoreSpec=*", asked.getTasksPerNode() + ":0:*:*");
    if (details) {
      shares(description);
    }
    description
        .line(
            "MinCPUsNode=%s %s=%s MinTmpDiskNode=0",
            field("c"), asked.hasMemoryPerCpuMib() ? "MinMemoryCPU" : "MinMemoryNode", field("m"))
        .line("Features=%s DelayBoot=00:00:00", field("f"))
        .lineIf(!job.getReservation().isEmpty(), "Reservation=%s", job.getReservation())
        .line("OverSubscribe=%s Contiguous=0 Licenses=%s Network=(null)", field("h"), field("W"))
        .line("Command=%s", field("o"))
        .line("WorkDir=%s", job.getWorkDir())
        .lineIf(!job.getAdminComment().isEmpty(), "AdminComment=%s ", job.getAdminComment())
        .lineIf(!job.getComment().isEmpty(), "Comment=%s ", job.getComment())
        .lineIf(!job.getExtra().isEmpty(), "Extra=%s ", job.getExtra())
        .line("StdErr=%s", path(JobFacts.stderr(job)))
        .line("StdIn=%s", path(JobFacts.stdin(job)))
        .line("StdOut=%s", path(job.getStdoutPath()))
        .lineIf(
            asked.hasSwitches(),
            "Switches=%s",
            asked.getSwitches() + "@" + TimeSpans.full(asked.getSwitchWait().getSeconds()))
        .lineIf(asked.hasSegment(), "SegmentSize=%s", asked.getSegment())
        .line("Power=")
        .lineIf(asked.hasCpusPerGpu(), "CpusPerTres=%s", field("cpus-per-tres"))
        .lineIf(asked.hasMemoryPerGpuMib(), "MemPerTres=%s", field("mem-per-tres"));
    for (String scope : List.of("Job", "Node", "Task")) {
      String gpus = field("tres-per-" + scope);
      description.lineIf(!gpus.equals("N/A"), "TresPer%s=%s", scope, gpus);
    }
    return description
        .lineIf(
            !job.getMailType().isEmpty(),
            "MailUser=%s MailType=%s",
            job.getMailUser().isEmpty() ? job.getOwner() : job.getMailUser(),
            job.getMailType().toUpperCase(Locale.ROOT))
        .lineIf(!job.getSchedule().isEmpty(), "CronJob=Yes CrontabSpec=\"%s\"", job.getSchedule());
  }

  private KeyValueRecord times(KeyValueRecord description) {

    return description
        .line(
            "RunTime=%s TimeLimit=%s TimeMin=%s",
            TimeSpans.full(job.getRunTime().getSeconds()),
            job.hasTimeLimit() ? TimeSpans.full(job.getTimeLimit().getSeconds()) : "UNLIMITED",
            job.hasMinTime() ? TimeSpans.full(job.getMinTime().getSeconds()) : "N/A")
        .line("SubmitTime=%s EligibleTime=%s", field("V"), known(field("EligibleTime")))
        .line("AccrueTime=%s", known(field("AccrueTime")))
        .line(
            "StartTime=%s EndTime=%s Deadline=%s",
            known(field("S")), known(field("e")), field("Deadline"))
        .line(
            "SuspendTime=None SecsPreSuspend=0 LastSchedEval=%s Scheduler=Main",
            job.hasStartTime() ? field("S") : field("V"));
  }

  /** Which CPUs a job has is known only on its nodes, so they are counted from 0. */
  private void shares(KeyValueRecord description) {
    String all =
        String.join(
            ",",
            JobTres.gres(job.getAllocationList().stream().map(NodeShare::getResources).toList()));
    description.lineIf(job.getAllocationCount() > 0, "JOB_GRES=%s", KeyValueRecord.orNull(all));
    for (NodeShare share : job.getAllocationList()) {
      int cpus = share.getResources().getCpus();
      description.line(
          "  Nodes=%s CPU_IDs=%s Mem=%s GRES=%s",
          share.getNode(),
          cpus > 1 ? "0-" + (cpus - 1) : "0",
          share.getResources().getMemoryMib(),
          JobTres.detail(share, job.getResources()));
    }
  }

  private String path(String pattern) {
    return FilePattern.resolve(pattern, job);
  }

  private String field(String key) {
    return SqueueField.text(key, job, style);
  }

  private static String known(String time) {
    return time.equals("N/A") || time.equals("NONE") ? "Unknown" : time;
  }
}
