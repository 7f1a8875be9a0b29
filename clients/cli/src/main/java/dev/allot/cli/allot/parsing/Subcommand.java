package dev.allot.cli.allot.parsing;

import com.google.protobuf.Timestamp;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.ApiException;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.values.DateTimes;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The base of allot's subcommands. Picocli fills in the annotated fields before one runs. */
@Command(
    footerHeading = "%nExamples:%n",
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100)
public abstract class Subcommand {
  @Spec public CommandSpec spec = CommandSpec.create();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.",
      order = 100)
  boolean help;

  /** Returns the exit status. */
  public abstract int run(Shell shell);

  public static List<String> ids(List<String> words) {
    return JobSelection.ids(JobSelection.split(words), "a job's id is like 42 or 42_3, not ");
  }

  /** Reads the value of an option such as --since, if it was given. */
  public static Optional<Timestamp> time(Shell shell, @Nullable String text) {
    return Optional.ofNullable(text)
        .map(given -> DateTimes.timestamp(DateTimes.parse(given, shell.now())));
  }

  public static String id(String word) {
    return JobSelection.ids(List.of(word), "a job's id is like 42 or 42_3, not ").getFirst();
  }

  /** Acts on each target even if some are refused, and fails if any was. */
  public static int forEach(Shell shell, List<String> targets, Consumer<String> action) {
    int status = 0;
    for (String target : targets) {
      try {
        action.accept(target);
      } catch (ApiException e) {
        if (e.affectsAllCalls()) {
          throw e;
        }
        shell.error(e.getMessage());
        status = CommandException.exitStatus(e);
      }
    }
    return status;
  }
}
