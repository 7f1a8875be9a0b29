package dev.allot.cli.allot.output;

import com.google.protobuf.Message;
import dev.allot.cli.shell.Shell;
import dev.allot.client.apply.SettingKind;
import dev.allot.client.apply.YamlWriter;
import dev.allot.slurm.SyntaxException;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options --json and --yaml, for the commands that list settings. */
public final class ListingFormat {
  @Mixin OutputFormat output = new OutputFormat();

  @Option(names = "--yaml", description = "Print what \"allot apply\" takes.", order = 98)
  boolean yaml;

  public void check() {
    if (yaml && output.json) {
      throw new SyntaxException("--yaml and --json each choose the format; keep one");
    }
  }

  public void print(
      Shell shell,
      Message answer,
      SettingKind kind,
      List<? extends Message> settings,
      Supplier<String> text) {
    check();
    if (yaml) {
      shell.out().print(YamlWriter.write(kind, settings));
    } else {
      output.print(shell, answer, text);
    }
  }

  public boolean isTable() {
    return !yaml && !output.json;
  }
}
