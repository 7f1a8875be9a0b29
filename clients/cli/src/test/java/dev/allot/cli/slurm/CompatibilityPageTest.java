package dev.allot.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.ThisProcess;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The page's tables of options are made from those that the commands parse with. */
class CompatibilityPageTest {
  private static final String MARK =
      "<!-- What follows is generated: run CompatibilityPageTest with -Dallot.rewrite=true. -->\n";

  @Test
  void thePageListsEveryOptionOfEveryCommand() throws IOException {
    Path page = Path.of(System.getProperty("allot.root"), "docs/reference/compatibility.md");
    String present = Files.readString(page);
    assertThat(present).contains(MARK);
    StringBuilder wanted =
        new StringBuilder(present.substring(0, present.indexOf(MARK) + MARK.length()));
    for (Class<?> type : commands(SlurmCommand.class).toList()) {
      String name = type.getSimpleName().replace("Command", "").toLowerCase(Locale.ROOT);
      Shell shell =
          new Shell(
              name,
              Map.of(),
              Path.of("/"),
              System.in,
              System.out,
              System.err,
              new ThisProcess(Path.of("/"), false));
      wanted
          .append("\n### ")
          .append(name)
          .append('\n')
          .append(describe(SlurmCommand.of(shell).orElseThrow().table()));
    }
    if (Boolean.getBoolean("allot.rewrite")) {
      Files.writeString(page, wanted);
    }
    assertThat(Files.readString(page))
        .as("Run this test with -Dallot.rewrite=true")
        .isEqualTo(wanted.toString());
  }

  private static String describe(OptionTable table) {
    StringBuilder text = new StringBuilder("\n| Option or variable | Effect |\n|---|---|\n");
    for (Option option : table.options(Option.Support.WORKS)) {
      text.append(row(names(option), option.note()));
    }
    for (Variable variable : table.variables()) {
      boolean works = variable.support() == Option.Support.WORKS;
      text.append(
          row("`" + variable.name() + "`", (works ? "" : "Only warns: ") + variable.note()));
    }
    table.options(Option.Support.IGNORED).stream()
        .collect(
            Collectors.groupingBy(
                Option::note,
                LinkedHashMap::new,
                Collectors.mapping(option -> names(option), Collectors.joining(" "))))
        .forEach((reason, options) -> text.append(row(options, "Only warns: " + reason)));
    List<Option> refused = table.options(Option.Support.UNSUPPORTED);
    if (!refused.isEmpty()) {
      text.append(
          row(
              refused.stream()
                  .map(option -> "`--" + option.name() + "`" + variables(option))
                  .collect(Collectors.joining(" ")),
              "Refused"));
    }
    return text.toString();
  }

  private static String names(Option option) {
    return "`" + option.synopsis() + "`" + variables(option);
  }

  private static String variables(Option option) {
    return option.variables().stream().map(name -> " `" + name + "`").collect(Collectors.joining());
  }

  private static String row(String options, String effect) {
    return "| " + options.replace("|", "\\|") + " | " + effect.replace("|", "\\|") + " |\n";
  }

  private static Stream<Class<?>> commands(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(CompatibilityPageTest::commands)
        : Stream.of(type);
  }
}
