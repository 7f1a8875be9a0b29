package dev.allot.slurm.commands.sacct;

import dev.allot.slurm.jobs.FixedWidth;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.SlurmTable;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.TimeSpans;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One column that sacct can print.
 *
 * @param width negative for text at the left
 * @param recorded false for a field of Slurm's that is always blank here
 */
record SacctField(String name, int width, boolean recorded, Function<SacctRow, Object> value) {
  private static final Pattern FORM = Pattern.compile("([^%]+)(?:%(-?)(\\d+))?");

  private static final List<SacctField> RECORDED =
      List.of(
          of("JobID", -12, SacctRow::id),
          of("JobIDRaw", -12, SacctRow::rawId),
          of("JobName", 10, SacctRow::name),
          of("User", 9, row -> row.ofJob(row.job().getOwner())),
          of("Account", 10, row -> row.job().getAccount()),
          of("Partition", 10, row -> row.ofJob(row.job().getPartition())),
          of("Comment", 14, row -> row.ofJob(row.job().getComment())),
          of("State", 10, SacctRow::state),
          of("Reason", 22, row -> row.ofJob(JobFacts.reason(row.job()))),
          of("ExitCode", 8, SacctRow::exitCode),
          of("DerivedExitCode", 15, SacctRow::derivedExitCode),
          of("Submit", 19, SacctRow::submitTime),
          of("Start", 19, SacctRow::startTime),
          of("End", 19, SacctRow::endTime),
          of("Elapsed", 10, row -> TimeSpans.full(row.seconds())),
          of("ElapsedRaw", 10, SacctRow::seconds),
          of(
              "Timelimit",
              10,
              row ->
                  row.ofJob(
                      row.job().hasTimeLimit()
                          ? TimeSpans.full(row.job().getTimeLimit().getSeconds())
                          : "UNLIMITED")),
          of(
              "TimelimitRaw",
              10,
              row ->
                  row.ofJob(
                      row.job().hasTimeLimit()
                          ? Long.toString(Math.ceilDiv(row.job().getTimeLimit().getSeconds(), 60))
                          : "UNLIMITED")),
          of("CPUTime", 10, row -> TimeSpans.full(row.seconds() * row.cpus())),
          of("CPUTimeRAW", 10, row -> row.seconds() * row.cpus()),
          of(
              "TotalCPU",
              10,
              row ->
                  row.measured(
                      cpuTime(row.used().getUserCpuTime(), row.used().getSystemCpuTime()))),
          of("UserCPU", 10, row -> row.measured(cpuTime(row.used().getUserCpuTime()))),
          of("SystemCPU", 10, row -> row.measured(cpuTime(row.used().getSystemCpuTime()))),
          of("MaxRSS", 10, SacctRow::peakMemory),
          of("AveRSS", 10, SacctRow::meanMemory),
          of("AveCPU", 10, SacctRow::meanCpu),
          of("TRESUsageInTot", 14, SacctRow::totalUse),
          of("AllocCPUS", 10, SacctRow::cpus),
          of("NCPUS", 10, SacctRow::cpus),
          of("ReqCPUS", 8, row -> row.step() ? row.cpus() : JobFacts.requestedCpus(row.job())),
          of("AllocNodes", 10, row -> row.job().getAllocationCount() == 0 ? 0 : row.nodes()),
          of("NNodes", 8, SacctRow::nodes),
          of("ReqNodes", 8, SacctRow::nodes),
          of("NTasks", 8, SacctRow::tasks),
          of("NodeList", 15, SacctRow::nodeList),
          of("ReqMem", 10, row -> row.ofJob(row.memory(JobFacts.requestedMemoryMib(row.job())))),
          of("ReqTRES", 10, SacctRow::requested),
          of("AllocTRES", 10, SacctRow::allocated),
          of("WorkDir", 20, row -> row.ofJob(row.job().getWorkDir())),
          of("QOS", 10, row -> row.ofJob(row.job().getQos())),
          of("Reservation", 20, row -> row.ofJob(row.job().getReservation())),
          of("Constraints", 19, row -> row.ofJob(row.job().getResources().getConstraint())),
          of("Cluster", 10, _ -> ThisCluster.NAME),
          of("Eligible", 19, SacctRow::eligibleTime),
          of("Reserved", 10, row -> row.ofJob(TimeSpans.full(row.waitedSeconds()))),
          of(
              "ResvCPU",
              10,
              row ->
                  row.ofJob(
                      TimeSpans.full(row.waitedSeconds() * JobFacts.requestedCpus(row.job())))),
          of(
              "ResvCPURAW",
              10,
              row -> row.ofJob(row.waitedSeconds() * JobFacts.requestedCpus(row.job()))),
          of("AdminComment", 15, row -> row.ofJob(row.job().getAdminComment())),
          of("WCKey", 10, row -> row.ofJob(row.job().getWckey())),
          of("SystemComment", 15, row -> row.ofJob(row.job().getCancelReason())),
          of("BlockID", 16, _ -> ""),
          of("Container", 19, _ -> ""),
          of("McsLabel", 12, _ -> ""),
          of("UID", 6, row -> row.ofOwner(UnixUsers.Entry::uid)),
          of("GID", 6, row -> row.ofOwner(UnixUsers.Entry::gid)),
          of("Group", 9, row -> row.ofOwner(UnixUsers.Entry::group)),
          of("Priority", 10, row -> row.ofJob(JobFacts.wholePriority(row.job()))),
          of("SubmitLine", 20, row -> row.ofJob(row.job().getSubmitLine())),
          of("Suspended", 10, row -> TimeSpans.full(row.job().getSuspendedTime().getSeconds())));

  /** Slurm's other fields, with their widths. */
  private static final String NOT_RECORDED =
      """
      AssocID%7 AveCPUFreq%10 AveDiskRead%14 AveDiskWrite%14 AvePages%10
      AveVMSize%10 ConsumedEnergy%14 ConsumedEnergyRaw%17 DBIndex%10 Flags%19 Layout%9
      MaxDiskRead%12 MaxDiskReadNode%15 MaxDiskReadTask%15 MaxDiskWrite%12 MaxDiskWriteNode%16
      MaxDiskWriteTask%16 MaxPages%8 MaxPagesNode%12 MaxPagesTask%14 MaxRSSNode%10 MaxRSSTask%10
      MaxVMSize%10 MaxVMSizeNode%14 MaxVMSizeTask%14 MinCPU%10 MinCPUNode%10 MinCPUTask%10
      QOSRAW%6 ReqCPUFreq%10 ReqCPUFreqGov%13 ReqCPUFreqMax%13 ReqCPUFreqMin%13 ReservationId%8
      TRESUsageInAve%14 TRESUsageInMax%14 TRESUsageInMaxNode%18 TRESUsageInMaxTask%18
      TRESUsageInMin%14 TRESUsageInMinNode%18 TRESUsageInMinTask%18
      TRESUsageOutAve%15 TRESUsageOutMax%15 TRESUsageOutMaxNode%19 TRESUsageOutMaxTask%19
      TRESUsageOutMin%15 TRESUsageOutMinNode%19 TRESUsageOutMinTask%19 TRESUsageOutTot%15
      WCKeyID%10
      """;

  /** What ALL stands for, in Slurm's order, which also settles what an abbreviation means. */
  private static final List<SacctField> ALL =
      Stream.concat(
              RECORDED.stream(),
              Stream.of(NOT_RECORDED.strip().split("\\s+", -1))
                  .map(item -> item.split("%", 2))
                  .map(item -> new SacctField(item[0], Integer.parseInt(item[1]), false, _ -> "")))
          .sorted(Comparator.comparing(SacctField::name, String.CASE_INSENSITIVE_ORDER))
          .toList();

  /** The fields of later releases of Slurm, which ALL leaves out, since tools count its columns. */
  private static final List<SacctField> NEWER =
      List.of(
          renamed("Reserved", "Planned"),
          renamed("ResvCPU", "PlannedCPU"),
          renamed("ResvCPURAW", "PlannedCPURAW"),
          renamed("QOS", "QOSREQ"),
          renamed("Reservation", "ReqReservation"),
          of("Extra", 14, row -> row.ofJob(row.job().getExtra())),
          of(
              "Licenses",
              10,
              row -> row.ofJob(Licences.format(row.job().getResources().getLicencesMap()))),
          of("Restarts", 8, row -> row.ofJob(JobFacts.restarts(row.job()))),
          of("SegmentSize", 11, row -> row.ofJob(row.job().getResources().getSegment())),
          of("StdIn", 20, row -> row.path(JobFacts.stdin(row.job()))),
          of("StdOut", 20, row -> row.path(row.job().getStdoutPath())),
          of("StdErr", 20, row -> row.path(row.job().getStderrPath())),
          new SacctField("FailedNode", 10, false, _ -> ""));

  private static final List<SacctField> KNOWN =
      Stream.concat(ALL.stream(), NEWER.stream()).toList();

  private static SacctField renamed(String old, String name) {
    SacctField field =
        RECORDED.stream().filter(known -> known.name.equals(old)).findFirst().orElseThrow();
    return of(name, field.width, field.value);
  }

  /** Reads "ALL", or a name or its beginning in any case, with a width as in "JobName%-30". */
  static List<SacctField> parse(String item) {
    if (item.equalsIgnoreCase("ALL")) {
      return ALL;
    }
    Matcher form = FORM.matcher(item);
    String name = form.matches() ? form.group(1) : item;
    SacctField field =
        KNOWN.stream()
            .filter(known -> known.name.equalsIgnoreCase(name))
            .findFirst()
            .or(
                () ->
                    KNOWN.stream()
                        .filter(known -> known.name.regionMatches(true, 0, name, 0, name.length()))
                        .findFirst())
            .orElseThrow(() -> SlurmTable.unknownField(item));
    int width = form.group(3) == null ? 0 : FixedWidth.width(form.group(3));
    return List.of(
        width == 0
            ? field
            : new SacctField(
                field.name, form.group(2).isEmpty() ? width : -width, field.recorded, field.value));
  }

  /** Under an hour, Slurm gives minutes, seconds and milliseconds. */
  private static String cpuTime(com.google.protobuf.Duration... parts) {
    long millis =
        Arrays.stream(parts)
            .mapToLong(part -> part.getSeconds() * 1000 + part.getNanos() / 1_000_000)
            .sum();
    return millis == 0 || millis >= 3_600_000
        ? TimeSpans.full(millis / 1000)
        : String.format(
            Locale.ROOT, "%02d:%02d.%03d", millis / 60_000, millis / 1000 % 60, millis % 1000);
  }

  /** Whether users write it, and so could put a delimiter in it. */
  boolean isFreeText() {
    return Set.of(
            "JobName",
            "Comment",
            "WorkDir",
            "Constraints",
            "SubmitLine",
            "AdminComment",
            "SystemComment",
            "WCKey",
            "Extra",
            "StdIn",
            "StdOut",
            "StdErr")
        .contains(name);
  }

  static String help() {
    return KNOWN.stream().map(field -> field.name + "\n").collect(Collectors.joining());
  }

  private static SacctField of(String name, int width, Function<SacctRow, Object> value) {
    return new SacctField(name, width, true, value);
  }
}
