package dev.allot.cli.allot.reports;

import com.google.common.base.Splitter;
import dev.allot.api.v1.GetReportRequest;
import dev.allot.api.v1.Programme;
import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportGrouping;
import dev.allot.api.v1.ReportKind;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.parsing.KeyValueList;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.client.ApiException;
import dev.allot.client.apply.SettingKind;
import dev.allot.sheets.WorkbookWriter;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.DateTimes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Report on a period: usage, the cluster's time, waits, awards or waste.",
    footer = {
      "  allot report usage --year 2030 --by institution,month --csv",
      "  allot report waste --since now-30days --sort memory --top 10",
      "  allot report all --year 2030 --html 2030.html --xlsx 2030.xlsx"
    })
public final class ReportCommand extends Subcommand {
  enum Kind {
    USAGE,
    CLUSTER,
    WAITS,
    AWARDS,
    WASTE,
    ALL
  }

  /** The resource whose hours put the rows in order. */
  enum Order {
    CPU,
    MEMORY,
    GPU
  }

  private record Section(String name, Kind kind, String groupings) {}

  /** The names are short enough for a workbook's sheets. */
  private static final List<Section> SECTIONS =
      List.of(
          new Section("Usage by month", Kind.USAGE, "month"),
          new Section("The cluster's time", Kind.CLUSTER, "month"),
          new Section("Awards by month", Kind.AWARDS, "month"),
          new Section("Awards by account", Kind.AWARDS, "account"),
          new Section("Usage by institution", Kind.USAGE, "institution"),
          new Section("Usage by partition", Kind.USAGE, "partition"),
          new Section("Usage by GPU type", Kind.USAGE, "gpu-type"),
          new Section("Waits by size", Kind.WAITS, "size"),
          new Section("Waits by standing", Kind.WAITS, "standing"),
          new Section("Usage by account", Kind.USAGE, "tree"),
          new Section("Usage by user", Kind.USAGE, "user"),
          new Section("Waste by user", Kind.WASTE, "user"));

  @Parameters(
      paramLabel = "KIND",
      arity = "0..1",
      description = "usage (the default), cluster, waits, awards, waste, or all of them.")
  Kind kind = Kind.USAGE;

  @Option(
      names = "--by",
      paramLabel = "WORDS",
      description =
          "What a row stands for, with commas: month, account, tree, institution, user, partition, qos or gpu-type, and for waits size or standing.")
  String by = "";

  @Option(
      names = "--year",
      paramLabel = "YYYY[-MM]",
      description =
          "The twelve months from January, or from this month, in the programme's time zone.")
  @Nullable String year;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description =
          "From this time, such as 2030-04-01 or now-7days. A date is in the programme's time zone.")
  @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", description = "Up to this time; now by default.")
  @Nullable String until;

  @Option(
      names = {"-A", "--account"},
      paramLabel = "NAME",
      description = "Only this account and those below it.")
  String account = "";

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      description = "Only this user.")
  String user = "";

  @Option(
      names = "--sort",
      paramLabel = "cpu|memory|gpu",
      description = "The rows with the most hours of this first.")
  @Nullable Order order;

  @Option(
      names = "--top",
      paramLabel = "N",
      description = "Only the first so many rows, by CPU unless --sort says otherwise.")
  @Nullable Integer top;

  @Option(names = "--xlsx", paramLabel = "FILE", description = "Write a workbook.")
  @Nullable String xlsx;

  @Option(names = "--html", paramLabel = "FILE", description = "Write one page with plots.")
  @Nullable String html;

  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    boolean toFiles = xlsx != null || html != null;
    if ((toFiles || kind == Kind.ALL) && reportFormat.isChosen()) {
      throw new SyntaxException(
          "--csv and --json print a single report; name its kind, and leave out --xlsx and --html");
    } else if (kind == Kind.ALL
        && (!by.isEmpty() || order != null || top != null || !user.isEmpty())) {
      throw new SyntaxException(
          "--by, --sort, --top and --user go with a single kind of report; name one");
    }
    GetReportRequest request = request(shell);
    SequencedMap<String, Report> reports =
        kind == Kind.ALL ? all(shell, request) : new LinkedHashMap<>();
    if (kind != Kind.ALL) {
      Report report = sorted(get(shell, request, kind, by));
      reports.put(
          kind.name().charAt(0) + kind.name().substring(1).toLowerCase(Locale.ROOT), report);
    }
    if (html != null) {
      TextFiles.write(html, ReportPage.of(reports), shell);
    }
    if (xlsx != null) {
      writeWorkbook(shell, xlsx, reports);
    }
    Stream.of(html, xlsx)
        .filter(file -> file != null && !file.equals("-"))
        .forEach(file -> shell.note("wrote " + file));
    if (!toFiles) {
      reports.forEach(
          (name, report) ->
              reportFormat.print(
                  shell,
                  report,
                  ReportTables.exported(report),
                  () ->
                      Printable.line(
                              kind == Kind.ALL
                                  ? name + ", " + ReportTables.period(report)
                                  : ReportTables.title(report))
                          + "\n"
                          + ReportTables.shown(report).render()
                          + (kind == Kind.ALL ? "\n" : "")));
    }
    reports.values().stream()
        .flatMap(report -> report.getNotesList().stream())
        .distinct()
        .forEach(shell::note);
    return 0;
  }

  private GetReportRequest request(Shell shell) {
    GetReportRequest.Builder request =
        GetReportRequest.newBuilder().setAccount(account).setUser(user);
    if (year == null && since == null && until == null) {
      return request.build();
    }
    ZonedDateTime now =
        shell
            .now()
            .withZoneSameInstant(
                ZoneId.of(
                    shell
                        .client()
                        .get(SettingKind.PROGRAMME.path(), Programme.getDefaultInstance())
                        .getTimeZone()));
    if (year != null) {
      if (since != null || until != null || !year.matches("2\\d{3}(-(0[1-9]|1[0-2]))?")) {
        throw new SyntaxException(
            "--year takes a year such as 2030, or its first month such as 2030-04, and no --since or --until");
      }
      ZonedDateTime start =
          YearMonth.parse(year.contains("-") ? year : year + "-01")
              .atDay(1)
              .atStartOfDay(now.getZone());
      request
          .setSince(DateTimes.timestamp(start))
          .setUntil(DateTimes.timestamp(start.plusYears(1)));
    }
    Optional.ofNullable(since)
        .ifPresent(text -> request.setSince(DateTimes.timestamp(DateTimes.parse(text, now))));
    Optional.ofNullable(until)
        .ifPresent(text -> request.setUntil(DateTimes.timestamp(DateTimes.parse(text, now))));
    return request.build();
  }

  /** The sections that the caller may not see are left out. */
  private SequencedMap<String, Report> all(Shell shell, GetReportRequest request) {
    SequencedMap<String, Report> reports = new LinkedHashMap<>();
    for (Section section : SECTIONS) {
      if (section.kind == Kind.CLUSTER && !account.isEmpty()) {
        continue;
      }
      try {
        Report report = get(shell, request, section.kind, section.groupings);
        reports.put(
            section.name,
            section.name.equals("Usage by user")
                ? sorted(report, Order.CPU, Integer.MAX_VALUE)
                : report);

      } catch (ApiException refusal) {
        if (!refusal.isDenied() || section.kind != Kind.WAITS) {
          throw refusal;
        }
        shell.note(section.name + " is left out: " + refusal.getMessage());
      }
    }
    return reports;
  }

  private static Report get(Shell shell, GetReportRequest request, Kind kind, String groupings) {
    GetReportRequest.Builder whole =
        request.toBuilder().setKind(ReportKind.valueOf("REPORT_KIND_" + kind));
    for (String word : Splitter.on(',').trimResults().omitEmptyStrings().split(groupings)) {
      whole.addGroupBy(
          Stream.of(ReportGrouping.values())
              .filter(
                  known ->
                      known.name().equalsIgnoreCase("REPORT_GROUPING_" + word.replace('-', '_')))
              .findFirst()
              .orElseThrow(
                  () ->
                      KeyValueList.unknown(
                          word,
                          "month, account, tree, institution, user, partition, qos, gpu-type, size or standing")));
    }
    return shell.client().accounts().report(whole.build());
  }

  private Report sorted(Report report) {
    if (top != null && top < 1) {
      throw new SyntaxException("--top takes a number from 1 up");
    }
    return order == null && top == null
        ? report
        : sorted(report, order == null ? Order.CPU : order, top == null ? Integer.MAX_VALUE : top);
  }

  private static Report sorted(Report report, Order by, int most) {
    int column =
        IntStream.range(0, report.getValueNamesCount())
            .filter(index -> report.getValueNames(index).matches("(?i).*" + by + ".*-hours"))
            .findFirst()
            .orElseThrow(
                () ->
                    new SyntaxException("--sort and --top go with the reports of usage and waste"));
    return report.toBuilder()
        .clearRows()
        .addAllRows(
            report.getRowsList().stream()
                .sorted(Comparator.comparingDouble(row -> -row.getValues(column)))
                .limit(most)
                .map(row -> row.toBuilder().clearDepth().build())
                .toList())
        .build();
  }

  private static void writeWorkbook(
      Shell shell, String file, SequencedMap<String, Report> reports) {
    SequencedMap<String, List<List<Object>>> sheets = new LinkedHashMap<>();
    List<List<Object>> about = new ArrayList<>(List.of(List.of("Sheet", "What it has", "Notes")));
    reports.forEach(
        (name, report) -> {
          sheets.put(name, ReportTables.exported(report).values());
          about.add(
              List.of(name, ReportTables.title(report), String.join(" ", report.getNotesList())));
        });
    sheets.put("About", about);
    try (OutputStream out = Files.newOutputStream(shell.directory().resolve(file))) {
      WorkbookWriter.write(sheets, out);
    } catch (IOException | InvalidPathException failure) {
      throw new CommandException("cannot write " + file + ": " + failure.getMessage());
    }
  }
}
