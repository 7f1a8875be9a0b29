package dev.allot.cli.allot;

import dev.allot.api.v1.GetUsageRequest;
import dev.allot.api.v1.Usage;
import dev.allot.api.v1.UsageGrouping;
import dev.allot.api.v1.UsageReport;
import dev.allot.cli.client.Cluster;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.values.Moments;
import dev.allot.slurm.values.Times;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Show what jobs were charged, by user and account.",
    footer = {"  allot usage", "  allot usage --by account --since 2030-01-01 --json"})
final class UsageCommand extends Subcommand {
  private static final int MIB_PER_GIB = 1024;

  enum Grouping {
    USER,
    ACCOUNT
  }

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      description = "Only this user's.")
  String user = "";

  @Option(
      names = {"-A", "--account"},
      paramLabel = "NAME",
      description = "Only this account's.")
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
      paramLabel = "user|account",
      description = "One row for each user, or for each account.")
  @Nullable Grouping grouping;

  @Mixin Output output = new Output();

  @Override
  int run(Shell shell) {
    GetUsageRequest.Builder request =
        GetUsageRequest.newBuilder().setUser(user).setAccount(account);
    if (since != null) {
      request.setSince(Moments.timestamp(Moments.parse(since, shell.now())));
    }
    if (until != null) {
      request.setUntil(Moments.timestamp(Moments.parse(until, shell.now())));
    }
    if (grouping != null) {
      request.setGroupBy(
          grouping == Grouping.USER
              ? UsageGrouping.USAGE_GROUPING_USER
              : UsageGrouping.USAGE_GROUPING_ACCOUNT);
    }
    UsageReport report = new Cluster(shell).usage(request.build());
    output.print(shell, report, () -> table(report));
    return 0;
  }

  private static String table(UsageReport report) {
    Table table =
        new Table()
            .add("ACCOUNT", "USER", "JOBS", "RUN TIME", "CPU TIME", "GPU TIME", "MEMORY GIB-HOURS");
    report
        .getRowsList()
        .forEach(row -> add(table, orAll(row.getAccount()), orAll(row.getUser()), row));
    add(table, "Total", "", report.getTotal());
    return table.render();
  }

  private static void add(Table table, String account, String user, Usage usage) {
    table.add(
        account,
        user,
        usage.getJobs(),
        time(usage.getRunSeconds()),
        time(usage.getCpuSeconds()),
        time(usage.getGpuSeconds()),
        String.format(
            Locale.ROOT,
            "%.2f",
            usage.getMemoryMibSeconds() / MIB_PER_GIB / TimeUnit.HOURS.toSeconds(1)));
  }

  private static String orAll(String name) {
    return name.isEmpty() ? "(all)" : name;
  }

  private static String time(double seconds) {
    return Times.full(Math.round(seconds));
  }
}
