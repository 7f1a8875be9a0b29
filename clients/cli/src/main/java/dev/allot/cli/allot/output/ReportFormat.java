package dev.allot.cli.allot.output;

import com.google.protobuf.Message;
import dev.allot.cli.shell.Shell;
import dev.allot.sheets.SafeCsv;
import dev.allot.slurm.SyntaxException;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options --json and --csv, for the commands that print reports. */
public final class ReportFormat {
  @Mixin OutputFormat output = new OutputFormat();

  @Option(names = "--csv", description = "Print CSV for a spreadsheet.", order = 97)
  public boolean csv;

  public void print(Shell shell, Message answer, Table table) {
    print(shell, answer, table, table::render);
  }

  public void print(Shell shell, Message answer, Table table, Supplier<String> text) {
    if (csv && output.json) {
      throw new SyntaxException("--csv and --json each choose the format; keep one");
    }
    if (csv) {
      shell.out().print(SafeCsv.write(table.values()));
    } else {
      output.print(shell, answer, text);
    }
  }

  /** Prints settings as "allot apply" takes them. */
  public void printYaml(Shell shell, String yaml) {
    if (csv || output.json) {
      throw new SyntaxException("--yaml, --csv and --json each choose the format; keep one");
    }
    shell.out().print(yaml);
  }

  public boolean isChosen() {
    return csv || output.json;
  }
}
