package dev.allot.cli.allot.cluster;

import dev.allot.api.v1.Diagnosis;
import dev.allot.api.v1.Finding;
import dev.allot.api.v1.Severity;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.ApiException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description =
        "Check leaders, the database, the outbox, certificates, clocks and versions. Fails if a check does.",
    footer = "  allot doctor")
public final class DoctorCommand extends Subcommand {
  @Mixin OutputFormat output = new OutputFormat();

  @Override
  public int run(Shell shell) {
    Diagnosis.Builder diagnosis;
    try {
      diagnosis = shell.client().get("/v1/diagnosis", Diagnosis.getDefaultInstance()).toBuilder();
      if (!Shell.version().endsWith(" " + diagnosis.getVersion())) {
        diagnosis
            .addFindingsBuilder()
            .setPart("command")
            .setCheck("version")
            .setSeverity(Severity.SEVERITY_WARNING)
            .setText(
                "This is %s, and the scheduler is %s."
                    .formatted(Shell.version(), diagnosis.getVersion()))
            .setAdvice("Install the same version here.");
      }
    } catch (ApiException e) {
      if (!e.isOutage()) {
        throw e;
      }
      diagnosis = Diagnosis.newBuilder();
      diagnosis
          .addFindingsBuilder()
          .setPart("scheduler")
          .setCheck("service")
          .setSeverity(Severity.SEVERITY_FAILED)
          .setText(e.getMessage())
          .setAdvice(
              "Read the scheduler's log, and check that PostgreSQL runs. Running jobs go on.");
    }
    List<Finding> findings = diagnosis.getFindingsList();
    output.print(shell, diagnosis.build(), () -> text(findings));
    return findings.stream().anyMatch(one -> one.getSeverity() == Severity.SEVERITY_FAILED)
        ? CommandException.FAILED
        : 0;
  }

  private static String text(List<Finding> findings) {
    Table table = new Table().add("PART", "CHECK", "RESULT", "FINDING");
    for (Finding finding : findings) {
      table.add(
          finding.getPart(),
          finding.getCheck(),
          finding.getSeverity().name().replace("SEVERITY_", "").toLowerCase(Locale.ROOT),
          finding.getText());
      if (!finding.getAdvice().isEmpty()) {
        table.add("", "", "", finding.getAdvice());
      }
    }
    return table.render();
  }
}
