package dev.allot.slurm.commands.sacct;

import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.Cells;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.Clusters;
import dev.allot.slurm.values.Times;
import java.util.Arrays;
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
record AccountField(String name, int width, boolean recorded, Function<AccountRow, Object> value) {
  private static final Pattern FORM = Pattern.compile("([^%]+)(?:%(-?)(\\d+))?");

  private static final List<AccountField> RECORDED =
      List.of(
          of("JobID", -12, AccountRow::id),
          of("JobIDRaw", -12, AccountRow::rawId),
          of("JobName", 10, AccountRow::name),
          of("User", 9, row -> row.ofJob(row.job().getOwner())),
          of("Account", 10, row -> row.job().getAccount()),
          of("Partition", 10, row -> row.ofJob(row.job().getPartition())),
          of("Comment", 14, row -> row.ofJob(row.job().getComment())),
          of("State", 10, AccountRow::state),
          of("Reason", 22, row -> row.ofJob(JobFacts.reason(row.job()))),
          of("ExitCode", 8, AccountRow::exitCode),
          of("DerivedExitCode", 15, AccountRow::derivedExitCode),
          of("Submit", 19, AccountRow::submitTime),
          of("Start", 19, AccountRow::startTime),
          of("End", 19, AccountRow::endTime),
          of("Elapsed", 10, row -> Times.full(row.seconds())),
          of("ElapsedRaw", 10, AccountRow::seconds),
          of(
              "Timelimit",
              10,
              row ->
                  row.ofJob(
                      row.job().hasTimeLimit()
                          ? Times.full(row.job().getTimeLimit().getSeconds())
                          : "UNLIMITED")),
          of(
              "TimelimitRaw",
              12,
              row ->
                  row.ofJob(
                      row.job().hasTimeLimit()
                          ? Long.toString(Math.ceilDiv(row.job().getTimeLimit().getSeconds(), 60))
                          : "UNLIMITED")),
          of("CPUTime", 10, row -> Times.full(row.seconds() * row.cpus())),
          of("CPUTimeRAW", 10, row -> row.seconds() * row.cpus()),
          of(
              "TotalCPU",
              10,
              row ->
                  row.measured(
                      cpuTime(
                          row.job().getConsumption().getUserCpuTime(),
                          row.job().getConsumption().getSystemCpuTime()))),
          of(
              "UserCPU",
              10,
              row -> row.measured(cpuTime(row.job().getConsumption().getUserCpuTime()))),
          of(
              "SystemCPU",
              10,
              row -> row.measured(cpuTime(row.job().getConsumption().getSystemCpuTime()))),
          of(
              "MaxRSS",
              10,
              row ->
                  row.step() && row.job().hasConsumption() ? row.measured(row.peakMemory()) : ""),
          of("AllocCPUS", 10, AccountRow::cpus),
          of("NCPUS", 10, AccountRow::cpus),
          of("ReqCPUS", 8, row -> row.step() ? row.cpus() : JobFacts.requestedCpus(row.job())),
          of("AllocNodes", 10, row -> row.job().getAllocationCount() == 0 ? 0 : row.nodes()),
          of("NNodes", 8, AccountRow::nodes),
          of("ReqNodes", 8, AccountRow::nodes),
          of("NTasks", 8, AccountRow::tasks),
          of("NodeList", 15, AccountRow::nodeList),
          of("ReqMem", 10, row -> row.ofJob(row.memory(JobFacts.requestedMemoryMib(row.job())))),
          of("ReqTRES", 10, AccountRow::requested),
          of("AllocTRES", 10, AccountRow::allocated),
          of("WorkDir", 20, row -> row.ofJob(row.job().getWorkDir())),
          of("QOS", 10, row -> row.ofJob(row.job().getQos())),
          of("Reservation", 20, row -> row.ofJob(row.job().getReservation())),
          of("Constraints", 19, row -> row.ofJob(row.job().getResources().getConstraint())),
          of("Cluster", 10, _ -> Clusters.NAME),
          of("Eligible", 19, AccountRow::eligibleTime),
          of("Reserved", 10, AccountRow::waited),
          of("Planned", 10, AccountRow::waited),
          of("UID", 6, row -> row.ofOwner(UnixUsers.Entry::uid)),
          of("GID", 6, row -> row.ofOwner(UnixUsers.Entry::gid)),
          of("Group", 9, row -> row.ofOwner(UnixUsers.Entry::group)),
          of(
              "Priority",
              10,
              row ->
                  row.job().getPrioritiesCount() == 0
                      ? ""
                      : Math.round(JobFacts.priority(row.job()))),
          of("SubmitLine", 20, row -> row.ofJob(row.job().getSubmitLine())),
          of("Suspended", 10, row -> Times.full(row.job().getSuspendedTime().getSeconds())));

  private static final List<AccountField> ALL =
      Stream.concat(
              RECORDED.stream(),
              Arrays.stream(
                      ("AveCPU AveDiskRead AveDiskWrite AveRSS AveVMSize AveCPUFreq AvePages ConsumedEnergy ConsumedEnergyRaw MaxPages MaxDiskRead MaxDiskWrite"
                              + " MaxRSSNode MaxRSSTask MaxVMSize MaxVMSizeNode MinCPU AdminComment Flags TRESUsageInTot TRESUsageInMax TRESUsageInAve WCKey")
                          .split(" ", -1))
                  .map(name -> new AccountField(name, 10, false, _ -> "")))
          .toList();

  /** Reads "ALL", or a name or its beginning in any case, with a width as in "JobName%-30". */
  static List<AccountField> parse(String item) {
    if (item.equalsIgnoreCase("ALL")) {
      return RECORDED;
    }
    Matcher form = FORM.matcher(item);
    String name = form.matches() ? form.group(1) : item;
    AccountField field =
        ALL.stream()
            .filter(known -> known.name.equalsIgnoreCase(name))
            .findFirst()
            .or(
                () ->
                    ALL.stream()
                        .filter(known -> known.name.regionMatches(true, 0, name, 0, name.length()))
                        .findFirst())
            .orElseThrow(
                () ->
                    new SyntaxException(
                        "Invalid field requested: \""
                            + Printable.line(item)
                            + "\"; --helpformat lists the fields"));
    int width = form.group(3) == null ? 0 : Cells.width(form.group(3));
    return List.of(
        width == 0
            ? field
            : new AccountField(
                field.name, form.group(2).isEmpty() ? width : -width, field.recorded, field.value));
  }

  /** Under an hour, Slurm gives minutes, seconds and milliseconds. */
  private static String cpuTime(com.google.protobuf.Duration... parts) {
    long millis =
        Arrays.stream(parts)
            .mapToLong(part -> part.getSeconds() * 1000 + part.getNanos() / 1_000_000)
            .sum();
    return millis == 0 || millis >= 3_600_000
        ? Times.full(millis / 1000)
        : String.format(
            Locale.ROOT, "%02d:%02d.%03d", millis / 60_000, millis / 1000 % 60, millis % 1000);
  }

  /** Whether users write it, and so could put a delimiter in it. */
  boolean isFreeText() {
    return Set.of("JobName", "Comment", "WorkDir", "Constraints", "SubmitLine").contains(name);
  }

  static String help() {
    return RECORDED.stream().map(field -> field.name + "\n").collect(Collectors.joining());
  }

  private static AccountField of(String name, int width, Function<AccountRow, Object> value) {
    return new AccountField(name, width, true, value);
  }
}
