package dev.allot.cli.allot.awards;

import dev.allot.api.v1.ImportAwardsRequest;
import dev.allot.api.v1.ImportAwardsResponse;
import dev.allot.api.v1.ImportedAward;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.sheets.AwardSheet;
import dev.allot.sheets.SheetException;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = {
      "Add or correct awards from a spreadsheet, as .xlsx or CSV, all or none. What a row leaves out stays.",
      "--start or --year is for rows that give no start. Accounts that do not exist are created."
    },
    footer = {"  allot award import awards.csv --year 2027 --dry-run"})
final class AwardImportCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
  String file = "";

  @Mixin StartOptions start = new StartOptions();

  @Option(
      names = "--sheet",
      paramLabel = "NAME",
      description = "Which sheet of a workbook, if several have awards.")
  String sheetName = "";

  @Option(names = "--replace", description = "Take from an award what its row leaves out.")
  boolean replace;

  @Option(
      names = "--dry-run",
      description = "Only show what was read, and each value before and after.")
  boolean dryRun;

  @Mixin OutputFormat output = new OutputFormat();

  @Override
  public int run(Shell shell) {
    String firstDay = start.date();
    AwardSheet sheet;
    try {
      sheet = AwardSheet.read(TextFiles.sheet(file, shell), sheetName);
    } catch (SheetException e) {
      e.faults().forEach(fault -> shell.error(TextFiles.name(file) + ": " + fault));
      shell.note("nothing was imported");
      return CommandException.BAD_USAGE;
    }
    sheet.warnings().forEach(shell::warn);
    ImportAwardsRequest.Builder request =
        ImportAwardsRequest.newBuilder()
            .addAllAwards(sheet.awards())
            .setValidateOnly(dryRun)
            .setReplace(replace)
            .setDefaultStartDate(Objects.requireNonNullElse(firstDay, ""));
    List<ImportedAward> undated =
        sheet.awards().stream().filter(row -> row.getAward().getStartDate().isEmpty()).toList();
    Optional<ImportedAward> nameless =
        undated.stream().filter(row -> row.getAward().getName().isEmpty()).findFirst();
    if (firstDay == null && nameless.isPresent()) {
      throw new SyntaxException(
          TextFiles.name(file)
              + ": "
              + nameless.get().getSource()
              + " has no start; give one in a column 'Start', or with --year or --start");
    }
    if (firstDay != null && undated.isEmpty()) {
      shell.warn("--start and --year have no effect: every row has its own start");
    }

    ImportAwardsResponse answer =
        shell
            .client()
            .post(
                "/v1/awards:import",
                request.build(),
                ImportAwardsResponse.getDefaultInstance(),
                true);
    output.print(
        shell,
        answer,
        () -> (dryRun ? rows(request.build()) + "\n\n" : "") + changes(answer) + outcome(answer));
    answer.getWarningsList().forEach(shell::warn);
    return 0;
  }

  private static String rows(ImportAwardsRequest request) {
    return new ListTable<>(request.getAwardsList())
        .column("ACCOUNT", row -> row.getAward().getAccount())
        .column(
            "START",
            row ->
                Cell.text(
                    row.getAward().getStartDate().isEmpty()
                        ? request.getDefaultStartDate()
                        : row.getAward().getStartDate()))
        .column("END", row -> Cell.text(row.getAward().getEndDate()))
        .column("CORE-YEARS", row -> Cell.unlessZero(row.getAward().getCoreYears()))
        .column("RGU-YEARS", row -> Cell.unlessZero(row.getAward().getRguYears()))
        .column(
            "GPU-YEARS",
            row ->
                Cell.unlessZero(row.getAward().getGpuYears()) + " " + row.getAward().getGpuType())
        .column("STORAGE", row -> Cell.text(AwardText.storage(row.getAward().getStorageMap())))
        .column("CLOUD", row -> Cell.text(AwardText.cloud(row.getAward().getCloud())))
        .column(
            "PRIOR CORE/RGU",
            row ->
                row.getAward().hasPriorUsage()
                    ? Cell.of(row.getAward().getPriorUsage().getCoreYears())
                        + "/"
                        + Cell.of(row.getAward().getPriorUsage().getRguYears())
                    : "-")
        .column("PARENT", row -> Cell.text(row.getParent()))
        .column("COORDINATORS", row -> Cell.text(String.join(" ", row.getCoordinatorsList())))
        .column("MEMBERS", row -> Cell.text(String.join(" ", row.getMembersList())))
        .render();
  }

  private static String changes(ImportAwardsResponse answer) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < answer.getChangesCount(); i++) {
      text.append(Printable.line(answer.getChangedAwards(i) + ": " + answer.getChanges(i)))
          .append('\n');
    }
    return text.isEmpty() ? "" : text + "\n";
  }

  private String outcome(ImportAwardsResponse answer) {
    return new Table()
            .add("New awards", counted(answer.getCreatedAwardsList()))
            .add("Changed awards", counted(answer.getChangedAwardsList()))
            .add("Unchanged awards", answer.getUnchangedAwards())
            .add("New accounts", counted(answer.getCreatedAccountsList()))
            .add("New members", answer.getAddedMembers())
            .render()
        + (dryRun ? "\nThis was a dry run; nothing has changed." : "");
  }

  private static String counted(List<String> names) {
    return names.isEmpty() ? "0" : names.size() + ": " + String.join(", ", names);
  }
}
