package dev.allot.cli.allot.awards;

import dev.allot.api.v1.GetUsageRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobCharge;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListChargesRequest;
import dev.allot.api.v1.ListChargesResponse;
import dev.allot.api.v1.Ranking;
import dev.allot.api.v1.Usage;
import dev.allot.api.v1.UsageGrouping;
import dev.allot.api.v1.UsageReport;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.SyntaxException;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Show what jobs were charged, by user and account.",
    footer = {
      "  allot usage",
      "  allot usage --by account --since 2030-01-01 --csv",
      "  allot usage --job 42"
    })
public final class UsageCommand extends Subcommand {
  private static final int MIB_PER_GIB = 1024;
  private static final Cell UNKNOWN = Cell.text("unknown");

  enum Grouping {
    USER,
    ACCOUNT,
    DAY
  }

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      description = "Only this user's.")
  String user = "";

  @Option(
      names = {"-A", "--account"},
      paramLabel = "NAME",
      description = "Only that of this account and those below it.")
  String account = "";

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Only time used from here on, such as 2030-01-20 or now-7days.")
  @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", description = "Only time used before this.")
  @Nullable String until;

  @Option(
      names = "--by",
      paramLabel = "user|account|day",
      description =
          "One row for each user, for each account with those below it, or for each day of both.")
  @Nullable Grouping grouping;

  @Option(
      names = {"-j", "--job"},
      paramLabel = "JOB",
      description = "The charges of one job, array or task instead.")
  @Nullable String job;

  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    if (job != null) {
      if (!user.isEmpty()
          || !account.isEmpty()
          || since != null
          || until != null
          || grouping != null) {
        throw new SyntaxException(
            "--job lists all of one job's charges; leave out the filters and --by");
      }
      ListChargesRequest asked =
          ListChargesRequest.newBuilder().setJobId(jobNumber(shell, job)).build();
      ListChargesResponse charges =
          shell.client().get("/v1/charges", asked, ListChargesResponse.getDefaultInstance());
      if (charges.getChargesCount() == 0) {
        throw new CommandException(
            "the job "
                + id(job)
                + " has no charges: it does not exist, has not run, or has only just begun");
      }
      reportFormat.print(shell, charges, table(charges));
      return 0;
    }
    GetUsageRequest.Builder request =
        GetUsageRequest.newBuilder().setUser(user).setAccount(account);
    time(shell, since).ifPresent(request::setSince);
    time(shell, until).ifPresent(request::setUntil);
    if (grouping != null) {
      request.setGroupBy(UsageGrouping.valueOf("USAGE_GROUPING_" + grouping.name()));
    }
    UsageReport usage =
        shell.client().get("/v1/usage", request.build(), UsageReport.getDefaultInstance());
    reportFormat.print(shell, usage, table(usage));
    if (usage.getTotal().getUnpricedGpuSeconds() > 0) {
      shell.note(
          "the RGU-hours of GPUs that have no value are not known yet; "
              + ProgrammeCommand.PRICING);
    }
    return 0;
  }

  /** The ledger knows a task by its own number, and not by its index. */
  static long jobNumber(Shell shell, String word) {
    String id = id(word);
    if (!id.contains("_")) {
      return Long.parseLong(id);
    }
    Job task = shell.client().jobs().get(id, JobView.JOB_VIEW_UNSPECIFIED);
    if (!task.hasTask() || task.getAttempt() == 0) {
      throw new CommandException("the task " + id + " has not run, so it has no charges");
    }
    return Long.parseLong(task.getId());
  }

  private Table table(UsageReport usage) {
    String time = reportFormat.csv ? " HOURS" : " TIME";
    Table table = new Table();
    dated(
        table,
        "DATE",
        "ACCOUNT",
        "USER",
        "JOBS",
        "RUN" + time,
        "CPU" + time,
        "GPU" + time,
        "MEMORY GIB-HOURS",
        "CHARGED CORE-HOURS",
        "CHARGED RGU-HOURS");
    usage
        .getRowsList()
        .forEach(row -> add(table, orAll(row.getAccount()), orAll(row.getUser()), row));
    // In a spreadsheet, a row of totals would be summed with the others.
    if (!reportFormat.csv) {
      add(table, "Total", "", usage.getTotal());
    }
    return table;
  }

  private void add(Table table, String ofAccount, String ofUser, Usage usage) {
    dated(
        table,
        usage.getDate(),
        ofAccount,
        ofUser,
        usage.getJobs(),
        Cell.time(usage.getRunSeconds()),
        Cell.time(usage.getCpuSeconds()),
        Cell.time(usage.getGpuSeconds()),
        hours(usage.getMemoryMibSeconds() / MIB_PER_GIB),
        hours(usage.getCoreEquivalentSeconds()),
        usage.getUnpricedGpuSeconds() > 0 ? UNKNOWN : hours(usage.getRguEquivalentSeconds()));
  }

  /** Adds a row. Its first cell, the date, is dropped unless the report is by day. */
  private void dated(Table table, Object... cells) {
    table.add(Arrays.copyOfRange(cells, grouping == Grouping.DAY ? 0 : 1, cells.length));
  }

  private Table table(ListChargesResponse charges) {
    return new ListTable<>(charges.getChargesList())
        .column("ATTEMPT", JobCharge::getAttempt)
        .column("ACCOUNT", JobCharge::getAccount)
        .column("USER", JobCharge::getUser)
        .column("QOS", JobCharge::getQos)
        .column("UNIT", charge -> charge.getRanking() == Ranking.RANKING_GPU ? "RGU" : "core")
        .column(
            "EQUIVALENTS",
            charge -> charge.getUnpriced() ? UNKNOWN : Cell.of(charge.getEquivalents()))
        .column("USAGE FACTOR", charge -> Cell.of(charge.getUsageFactor()))
        .column(
            reportFormat.csv ? "RUN HOURS" : "RUN TIME",
            charge -> Cell.time(charge.getRunSeconds()))
        .column(
            "CHARGED HOURS",
            charge -> charge.getUnpriced() ? UNKNOWN : hours(charge.getEquivalentSeconds()))
        .column("REFUNDED", charge -> charge.getRefunded() ? "yes" : "no");
  }

  private static String orAll(String name) {
    return name.isEmpty() ? "(all)" : name;
  }

  private static Cell hours(double seconds) {
    double hours = seconds / TimeUnit.HOURS.toSeconds(1);
    return new Cell(Cell.of(hours).value(), String.format(Locale.ROOT, "%.2f", hours));
  }
}
