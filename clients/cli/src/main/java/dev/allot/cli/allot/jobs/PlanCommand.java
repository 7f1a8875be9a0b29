package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Explanation;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.parsing.SbatchStyleCommand;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.submit.JobSubmitter;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Forecasts a script's start. The script is never run, so options may also follow its name. */
@Command(
    description = {
      "Say when a script would start, and why, without submitting it.",
      "It takes the options of \"allot submit\", before or after the script, and --json."
    },
    customSynopsis = "allot plan [SCRIPT] [OPTIONS]",
    preprocessor = SbatchStyleCommand.TakeAll.class,
    footer = {"  allot plan job.sh", "  allot plan job.sh -c 64 -t 3:00:00 -A rrg-climate"})
public final class PlanCommand extends SbatchStyleCommand {

  @Override
  public int run(Shell shell) {
    Arguments arguments =
        withoutUnits(
            SbatchOptions.TABLE
                .plus(List.of(Option.works("json", "Print the API's JSON")))
                .parse(Argument.ofCommandLine(words)));
    if (printedHelp(shell, arguments, () -> spec.commandLine())) {
      return 0;
    }
    Stream.of("wait", "parsable", "quiet")
        .filter(arguments::has)
        .forEach(name -> shell.warn("--" + name + " has no effect: nothing is submitted"));
    Explanation explanation = new JobSubmitter(arguments, shell).plan(shell.client());
    shell
        .out()
        .println(
            arguments.has("json")
                ? OutputFormat.json(explanation)
                : ExplanationText.of(explanation, false, shell.now()));
    return 0;
  }
}
