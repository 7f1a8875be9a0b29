package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobArray;
import dev.allot.api.v1.JobPriority;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.PlannedStart;
import dev.allot.api.v1.PriorityFactor;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.Printable;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobEfficiency;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.time.ZoneId;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Show all about one job.",
    footer = {"  allot show 42", "  allot show 42 --full --json"})
public final class ShowCommand extends Subcommand {
  @Parameters(paramLabel = "JOB", description = "The job's id.")
  String id = "";

  @Option(
      names = "--full",
      description = "Also its arguments, variables and script. For its owner and administrators.")
  boolean full;

  @Mixin OutputFormat output = new OutputFormat();

  @Override
  public int run(Shell shell) {
    Job job =
        shell.client().jobs().get(id(id), full ? JobView.JOB_VIEW_FULL : JobView.JOB_VIEW_BASIC);
    output.print(
        shell, job, () -> facts(job, shell.now().getZone()) + (full ? "\n\n" + script(job) : ""));
    return 0;
  }

  private static String facts(Job job, ZoneId zone) {
    Table table =
        new Table()
            .fact(
                "Job",
                JobText.id(job)
                    + (ArrayRows.arrayId(job).equals(job.getId()) ? "" : " (" + job.getId() + ")"))
            .fact("Name", job.getName())
            .fact("State", JobStates.name(job.getState()))
            .fact(
                "Reason",
                job.getReason()
                    + (job.getMessage().isEmpty() || job.getReason().isEmpty() ? "" : ": ")
                    + job.getMessage())
            .fact("Array", array(job.getArray()))
            .fact("Tasks", JobText.counts(job.getArray()))
            .fact("Waiting tasks", job.getArray().getWaiting())
            .fact("Cancelled before starting", job.getArray().getDropped())
            .fact("Result", JobText.exit(job))
            .fact(job.hasArray() ? "Tasks cancelled by" : "Cancelled by", job.getCancelledBy())
            .fact("Cancelled because", job.getCancelReason())
            .fact("User", job.getOwner())
            .fact("Account", job.getAccount())
            .fact("Partition", job.getPartition())
            .fact("QOS", job.getQos())
            .fact("Reservation", job.getReservation())
            .fact("Dependency", job.getDependency())
            .fact("Comment", job.getComment())
            .fact("Resources", resources(job))
            .fact("Constraint", job.getResources().getConstraint())
            .fact("Required nodes", job.getResources().getNodeList())
            .fact("Excluded nodes", job.getResources().getExcludedNodes())
            .fact("Licences", Licences.format(job.getResources().getLicencesMap()))
            .fact("Switches", switches(job.getResources()))
            .fact("Nodes", JobFacts.nodeList(job))
            .fact("Placement", job.getPlacement())
            .fact("Submitted", DateTimes.format(job.getSubmitTime(), zone))
            .fact(
                "Not before", job.hasBeginTime() ? DateTimes.format(job.getBeginTime(), zone) : "")
            .fact("Deadline", job.hasDeadline() ? DateTimes.format(job.getDeadline(), zone) : "")
            .fact(
                "Eligible",
                job.hasEligibleTime() ? DateTimes.format(job.getEligibleTime(), zone) : "")
            .fact("Planned start", plannedStart(job, zone))
            .fact("Started", job.hasStartTime() ? DateTimes.format(job.getStartTime(), zone) : "")
            .fact("Ended", job.hasEndTime() ? DateTimes.format(job.getEndTime(), zone) : "")
            .fact("Run time", TimeSpans.compact(job.getRunTime().getSeconds()))
            .fact("Time limit", JobText.limit(job))
            .fact("Least time", unlessZero(job.getMinTime()))
            .fact("Suspended for", unlessZero(job.getSuspendedTime()))
            .fact("Attempts", job.getAttempt() > 1 ? Integer.toString(job.getAttempt()) : "")
            .fact("Directory", job.getWorkDir())
            .fact("Output", job.getStdoutPath())
            .fact(
                "Errors",
                job.getStderrPath().equals(job.getStdoutPath()) ? "" : job.getStderrPath())
            .fact("Request id", job.getRequestId());
    job.getStoryList()
        .forEach(
            one ->
                table.add(
                    "History", DateTimes.format(one.getTime(), zone) + "  " + one.getMessage()));
    describe(new JobEfficiency(job), table);
    job.getPrioritiesList().forEach(priority -> describe(priority, job.getNice(), table));
    job.getArgsList().forEach(argument -> table.add("Argument", argument));
    new TreeMap<>(job.getEnvironmentMap())
        .forEach((name, value) -> table.add("Variable", name + "=" + value));
    return table.render();
  }

  private static void describe(JobEfficiency used, Table table) {
    if (used.isMeasured()) {
      String where = used.job().getAllocationCount() > 1 ? " on its first node" : "";
      table.add("CPU used", used.cpuUse() + where);
      table.add("Memory used", used.peakMemory() + where + " (" + used.memoryUse() + ")");
      used.advice().forEach(sentence -> table.add("Next time", sentence));
    }
  }

  private static void describe(JobPriority priority, int nice, Table table) {
    boolean tiers = priority.getPartitionTier() != 0 || priority.getQosTier() != 0;
    table.add(
        "Priority",
        Math.round(priority.getPriority())
            + " in "
            + priority.getPartition()
            + (tiers
                ? " (partition tier "
                    + priority.getPartitionTier()
                    + ", QOS tier "
                    + priority.getQosTier()
                    + ")"
                : ""));
    for (PriorityFactor factor : priority.getFactorsList()) {
      if (factor.getWeight() != 0) {
        table.add(
            "  " + factor.getName(),
            String.format(
                Locale.ROOT,
                "%.0f = %.4f x %d",
                factor.getPoints(),
                factor.getValue(),
                factor.getWeight()));
      }
    }
    table.fact("  nice", nice == 0 ? "" : Long.toString(-(long) nice));
  }

  private static String plannedStart(Job job, ZoneId zone) {
    PlannedStart start = job.getPlannedStart();
    return job.hasPlannedStart()
        ? (start.getAtEarliest() ? "not before " : "")
            + DateTimes.format(start.getTime(), zone)
            + " on "
            + JobFacts.plannedNodes(job)
            + " in "
            + start.getPartition()
            + (start.hasForecastTime()
                ? ", as of " + DateTimes.format(start.getForecastTime(), zone)
                : "")
        : "";
  }

  private static String array(JobArray array) {
    return array.getIndices()
        + (array.getThrottle() == 0 ? "" : ", at most " + array.getThrottle() + " at once");
  }

  private static String switches(ResourceRequest request) {
    return request.hasSwitches()
        ? "at most "
            + request.getSwitches()
            + (request.hasSwitchWait()
                ? ", waiting up to " + TimeSpans.compact(request.getSwitchWait().getSeconds())
                : "")
        : "";
  }

  private static String unlessZero(com.google.protobuf.Duration time) {
    return time.getSeconds() == 0 ? "" : TimeSpans.compact(time.getSeconds());
  }

  private static String resources(Job job) {
    boolean ranges = job.getAllocationCount() == 0 && job.getResources().hasMaxNodes();
    long memory = JobFacts.memoryMib(job);
    long gpus = JobFacts.gpus(job);
    return counted(JobFacts.nodes(job), "node")
        + (ranges ? " (up to " + job.getResources().getMaxNodes() + ")" : "")
        + ", "
        + counted(JobFacts.tasks(job), "task")
        + ", "
        + counted(JobFacts.cpus(job), "CPU")
        + (memory == 0 ? "" : ", " + Memory.format(memory) + " of memory")
        + (gpus == 0 ? "" : ", " + counted(gpus, "GPU"))
        + (job.getResources().getExclusive() ? ", exclusive" : "");
  }

  private static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  private static String script(Job job) {
    return job.getScript()
        .lines()
        .map(line -> Printable.line(line.replace("\t", "    ")))
        .collect(Collectors.joining("\n"));
  }
}
