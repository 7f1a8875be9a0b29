package dev.allot.slurm.commands.scontrol;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobStep;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.commands.squeue.QueueField;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.values.Moments;
import dev.allot.slurm.values.Times;
import java.util.List;

/**
 * A job as "scontrol show job" has it. A key for what Allot lacks has the value of a job without
 * it.
 */
public record JobDescription(Job job, QueueField.Style style, boolean details) {
  public KeyValueRecord sheet() {
    ResourceRequest asked = job.getResources();
    KeyValueRecord sheet = new KeyValueRecord();
    if (job.hasTask() || job.hasArray()) {
      sheet.line(
          "JobId",
          job.getId(),
          "ArrayJobId",
          field("F"),
          "ArrayTaskId",
          field("K")
              + (job.getArray().getThrottle() == 0
                  ? ""
                  : " ArrayTaskThrottle=" + job.getArray().getThrottle()),
          "JobName",
          job.getName());
    } else {
      sheet.line("JobId", job.getId(), "JobName", job.getName());
    }
    sheet
        .line(
            "UserId",
            job.getOwner() + "(" + field("U") + ")",
            "GroupId",
            field("g") + "(" + field("G") + ")",
            "MCS_label",
            "N/A")
        .line(
            "Priority",
            field("Q"),
            "Nice",
            job.getNice(),
            "Account",
            job.getAccount(),
            "QOS",
            field("q"))
        .line(
            "JobState",
            field("T"),
            "Reason",
            JobFacts.reason(job).replace(' ', '_'),
            "Dependency",
            field("E"))
        .line(
            "Requeue",
            !job.hasRequeue() || job.getRequeue() ? 1 : 0,
            "Restarts",
            field("RestartCnt"),
            "BatchFlag",
            1,
            "Reboot",
            0,
            "ExitCode",
            job.getDetailsWithheld() ? "N/A" : job.getExitCode() + ":" + job.getSignal())
        .lineIf(
            details && !job.getDetailsWithheld(),
            "DerivedExitCode",
            job.getStepsList().stream().mapToInt(JobStep::getExitCode).max().orElse(0) + ":0");
    times(sheet)
        .line("Partition", job.getPartition(), "AllocNode:Sid", "(null):0")
        .line(
            "ReqNodeList",
            KeyValueRecord.orNull(asked.getNodeList()),
            "ExcNodeList",
            KeyValueRecord.orNull(asked.getExcludedNodes()))
        .line(
            "NodeList", field("N") + (job.hasPlannedStart() ? " SchedNodeList=" + field("Y") : ""))
        .lineIf(job.getAllocationCount() > 0, "BatchHost", field("B"))
        .line(
            "NumNodes",
            field("D")
                + (job.getAllocationCount() == 0 && asked.hasNodes()
                    ? "-" + field("MaxNodes")
                    : ""),
            "NumCPUs",
            field("C"),
            "NumTasks",
            field("NumTasks"),
            "CPUs/Task",
            field("cpus-per-task"),
            "ReqB:S:C:T",
            "0:0:*:*")
        .line("TRES", field("tres-alloc"))
        .line(
            "Socks/Node",
            "*",
            "NtasksPerN:B:S:C",
            asked.getTasksPerNode() + ":0:*:*",
            "CoreSpec",
            "*");
    if (details) {
      shares(sheet);
    }
    sheet
        .line(
            "MinCPUsNode",
            field("c"),
            asked.hasMemoryPerCpuMib() ? "MinMemoryCPU" : "MinMemoryNode",
            field("m"),
            "MinTmpDiskNode",
            0)
        .line("Features", field("f"), "DelayBoot", "00:00:00")
        .lineIf(!job.getReservation().isEmpty(), "Reservation", job.getReservation())
        .line(
            "OverSubscribe",
            field("h"),
            "Contiguous",
            0,
            "Licenses",
            field("W"),
            "Network",
            "(null)")
        .line("Command", field("o"))
        .line("WorkDir", job.getWorkDir())
        .lineIf(
            asked.hasSwitches(),
            "Switches",
            asked.getSwitches() + "@" + Times.full(asked.getSwitchWait().getSeconds()))
        .lineIf(!job.getComment().isEmpty(), "Comment", job.getComment() + " ")
        .line("StdErr", path(field("StdErr")))
        .line("StdIn", path(field("StdIn")))
        .line("StdOut", path(field("StdOut")))
        .line("Power", "");
    for (String scope : List.of("Job", "Node", "Task")) {
      String gpus = field("tres-per-" + scope);
      sheet.lineIf(!gpus.equals("N/A"), "TresPer" + scope, gpus);
    }
    return sheet;
  }

  private KeyValueRecord times(KeyValueRecord sheet) {
    String eligible = known(field("EligibleTime"));
    return sheet
        .line(
            "RunTime",
            Times.full(job.getRunTime().getSeconds()),
            "TimeLimit",
            job.hasTimeLimit() ? Times.full(job.getTimeLimit().getSeconds()) : "UNLIMITED",
            "TimeMin",
            job.hasMinTime() ? Times.full(job.getMinTime().getSeconds()) : "N/A")
        .line(
            "SubmitTime",
            field("V"),
            "EligibleTime",
            !job.hasEligibleTime() && job.hasBeginTime()
                ? Moments.format(job.getBeginTime(), style.zone())
                : eligible)
        .line("AccrueTime", eligible)
        .line(
            "StartTime",
            known(field("S")),
            "EndTime",
            known(field("e")),
            "Deadline",
            field("Deadline"))
        .line(
            "SuspendTime",
            "None",
            "SecsPreSuspend",
            0,
            "LastSchedEval",
            job.hasStartTime() ? field("S") : field("V"),
            "Scheduler",
            "Main");
  }

  /** Which CPUs a job has is known only on its nodes, so they are counted from 0. */
  private void shares(KeyValueRecord sheet) {
    String type = job.getResources().getGpus().getType();
    sheet.lineIf(
        job.getAllocationCount() > 0,
        "JOB_GRES",
        JobFacts.gpus(job) == 0
            ? "(null)"
            : "gpu:" + (type.isEmpty() ? "" : type + ":") + JobFacts.gpus(job));
    for (NodeShare share : job.getAllocationList()) {
      int cpus = share.getResources().getCpus();
      sheet.line(
          "  Nodes",
          share.getNode(),
          "CPU_IDs",
          cpus > 1 ? "0-" + (cpus - 1) : "0",
          "Mem",
          share.getResources().getMemoryMib(),
          "GRES",
          share.getGpuIndicesCount() == 0
              ? ""
              : NodeFacts.withIndices(type, share.getGpuIndicesList()));
    }
  }

  private String path(String pattern) {
    String name =
        job.hasStartTime() && pattern.startsWith("/") ? pattern : FilePattern.expand(pattern, job);
    return name.startsWith("/") || job.getWorkDir().isEmpty() || name.startsWith("pods:")
        ? name
        : job.getWorkDir() + "/" + name;
  }

  private String field(String key) {
    return QueueField.text(key, job, style);
  }

  private static String known(String time) {
    return time.equals("N/A") || time.equals("NONE") ? "Unknown" : time;
  }
}
