package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Explanation;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Say why a job waits, until when, and what would start it sooner, or what became of it.",
    footer = {"  allot why 42"})
public final class WhyCommand extends Subcommand {
  @Parameters(paramLabel = "JOB", description = "The id of a job, an array or a task.")
  String job = "";

  @Mixin OutputFormat output = new OutputFormat();

  @Override
  public int run(Shell shell) {
    Explanation explanation =
        shell
            .client()
            .get(
                AllotClient.path("/v1/jobs", shell.client().jobs().number(id(job))) + ":explain",
                Explanation.getDefaultInstance());
    output.print(shell, explanation, () -> ExplanationText.of(explanation, true, shell.now()));
    return 0;
  }
}
