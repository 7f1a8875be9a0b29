package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Job;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.parsing.SbatchStyleCommand;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.submit.JobSubmitter;
import dev.allot.client.JobsClient;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.submit.sbatch.Sbatch;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import java.io.PrintStream;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;

/** Takes sbatch's options through sbatch's own parser, so that the two commands cannot differ. */
@Command(
    description = "Queue a script, with its #SBATCH lines and sbatch's options.",
    customSynopsis = "allot submit [OPTIONS] [SCRIPT [ARGUMENT...]]",
    preprocessor = SbatchStyleCommand.TakeAll.class,
    footer = {
      "  allot submit -c 4 --mem 8G -t 2:00:00 job.sh input.dat",
      "  allot submit -f --wrap hostname",
      "  id=$(allot submit --parsable --request-id nightly-0412 < job.sh)"
    })
public final class SubmitCommand extends SbatchStyleCommand {

  static OptionTable table() {
    return SbatchOptions.TABLE.plus(
        List.of(
            Option.works("f,follow", "Show the output, and exit with the job's status"),
            Option.works("request-id=TEXT", "Submitting the same id again gives the same job"),
            Option.works("json", "Print the API's JSON")));
  }

  /** Tells picocli of the options, for help and completion alone. */
  public static CommandLine describe(CommandLine submit) {
    return describe(submit, table());
  }

  public static CommandLine describe(CommandLine submit, OptionTable table) {
    for (Option option : table.options(Option.Support.WORKS)) {
      if (!option.name().equals("help")) {
        String name = "--" + option.name();
        boolean valued = option.value() == Option.Value.REQUIRED;
        submit
            .getCommandSpec()
            .addOption(
                OptionSpec.builder(
                        option.letter().isEmpty()
                            ? new String[] {name}
                            : new String[] {"-" + option.letter(), name})
                    .type(valued ? String.class : boolean.class)
                    .paramLabel(option.valueName())
                    .description(
                        option.note().replace("%", "%%") + (option.note().endsWith(".") ? "" : "."))
                    .build());
      }
    }
    return submit;
  }

  @Override
  public int run(Shell shell) {
    Arguments arguments = withoutUnits(table().parseLeading(Argument.ofCommandLine(words)));
    if (printedHelp(shell, arguments, () -> describe(spec.commandLine()))) {
      return 0;
    }
    boolean follow = arguments.has("follow");
    boolean json = arguments.has("json");
    if (json && (follow || arguments.has("parsable") || arguments.has("quiet"))) {
      throw new SyntaxException("--json cannot go with --follow, --parsable or --quiet; keep one");
    }
    if (arguments.last("request-id").filter(String::isEmpty).isPresent()) {
      throw new SyntaxException("--request-id is empty; give an id or leave the option out");
    }
    JobSubmitter submitter =
        new JobSubmitter(
            List.of(arguments),
            shell,
            Argument.ofCommandLine(Stream.concat(Stream.of("submit"), words.stream()).toList()),
            "");
    Sbatch.Submission submission = submitter.submission();
    JobsClient jobs = shell.client().jobs();
    if (submission.testOnly()) {
      Job tested = submitter.test(jobs);
      shell
          .out()
          .println(json ? OutputFormat.json(tested) : Printable.line(submitter.forecast(tested)));
      return 0;
    }

    Job job = submitter.submit(jobs, arguments.last("request-id").orElse(""));
    if (!json && !submission.quiet()) {
      // When following, standard output is the job's alone.
      PrintStream stream = follow ? shell.err() : shell.out();
      stream.println((submission.parsable() ? "" : "Submitted job ") + job.getId());
      stream.flush();
    }
    boolean waits = follow || submission.waits();
    if (follow) {
      new JobOutput(shell, false, true, false).print(job, job.getId());
    }
    Job last = waits ? jobs.awaitEnd(job.getId()) : job;
    int status = waits ? JobText.exitStatus(last) : 0;
    if (json) {
      shell.out().println(OutputFormat.json(last));
    } else if (status != 0) {
      shell.note(JobText.summary(last));
    }
    return status;
  }
}
