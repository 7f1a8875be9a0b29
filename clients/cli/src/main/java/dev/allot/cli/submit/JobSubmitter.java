package dev.allot.cli.submit;

import dev.allot.api.v1.Explanation;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.PlannedStart;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.cli.shell.ThisProcess;
import dev.allot.client.AllotClient;
import dev.allot.client.JobsClient;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Components;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.submit.sbatch.Sbatch;
import dev.allot.slurm.values.DateTimes;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Builds and sends one submission, for every command that submits jobs. */
public final class JobSubmitter {

  private static final Set<String> PASSED_AS_BYTES = Set.of("wrap", "export");

  private final Shell shell;
  private final Sbatch.Submission submission;

  /** For a job that is only tested, and so need not record its command line. */
  public JobSubmitter(Arguments arguments, Shell shell) {
    this(List.of(arguments), shell, List.of(), "");
  }

  /**
   * Reads the script and checks it with the options. Nothing is sent yet.
   *
   * @param words those after the command's name, as typed
   * @param program what the job shows as its command if it has no script's file
   */
  public JobSubmitter(
      List<Arguments> components, Shell shell, List<Argument> words, String program) {
    this.shell = shell;
    Arguments arguments = Components.joined(components);
    Stream.of(
            arguments.options().stream()
                .filter(given -> !PASSED_AS_BYTES.contains(given.name()))
                .map(GivenOption::value),
            arguments.operands().stream().limit(1).map(Argument::text),
            Stream.of(shell.directory().toString()))
        .flatMap(texts -> texts)
        .filter(JobSubmitter::isUnreadable)
        .findFirst()
        .ifPresent(
            text -> {
              throw new CommandException(
                  SyntaxException.quote(RawText.shown(text))
                      + " is not UTF-8 text, as a job's names and paths must be; convert it");
            });
    Sbatch sbatch = new Sbatch(components, shell.environment());
    SubmitJobRequest.Builder base =
        SubmitJobRequest.newBuilder()
            .setScript(
                sbatch
                    .wrappedScript()
                    .orElseGet(() -> TextFiles.script(sbatch.scriptFile().orElse("-"), shell)))
            .setSubmitDir(shell.directory().toString())
            .setSubmitHost(shell.process().hostName())
            .putAllSoftLimits(shell.process().softLimits())
            .setCommand(RawText.shown(program))
            .setSubmitLine(RawText.shown(line(words)));
    shell.process().umask().ifPresent(base::setUmask);
    submission =
        sbatch.submission(base.build(), file -> TextFiles.settings(file, shell), shell.now());
  }

  private String line(List<Argument> words) {
    StringBuilder line = new StringBuilder(shell.program());
    for (Argument argument : words) {
      if (argument.origin().isEmpty()) {
        line.append(' ').append(argument.text());
      }
    }
    return line.toString();
  }

  public Sbatch.Submission submission() {
    return submission;
  }

  /** Queues the job and prints each warning once. An empty request id is generated. */
  public Job submit(JobsClient jobs, String requestId) {
    return warned(jobs.submit(request(requestId)));
  }

  /** The job as it would be admitted. Nothing is queued. */
  public Job test(JobsClient jobs) {
    return warned(jobs.test(request("")));
  }

  /** When the job would start, and why. Nothing is queued. */
  public Explanation plan(AllotClient client) {
    Explanation explanation =
        client.post("/v1/jobs:plan", request(""), Explanation.getDefaultInstance(), true);
    warned(explanation.getJob());
    return explanation;
  }

  /** The line that Slurm prints for --test-only. */
  public String forecast(Job job) {
    if (!job.hasPlannedStart()) {
      String why = job.getMessage().isEmpty() ? job.getReason() : job.getMessage();
      throw new CommandException(
          "the job would be accepted, but no start can be planned for it"
              + (why.isEmpty() ? "" : ": " + why));
    }
    PlannedStart start = job.getPlannedStart();
    if (start.getAtEarliest()) {
      shell.warn("the queue ahead is too long to follow, so the job may well start later");
    }
    return "Job "
        + job.getId()
        + " to start at "
        + DateTimes.format(start.getTime(), shell.now().getZone())
        + " using "
        + start.getAllocationList().stream()
            .mapToLong(share -> share.getResources().getCpus())
            .sum()
        + " processors on nodes "
        + JobFacts.plannedNodes(job)
        + " in partition "
        + start.getPartition();
  }

  /** Returns the request to send, and prints its warnings. */
  public SubmitJobRequest request(String requestId) {
    SubmitJobRequest.Builder request = submission.request().toBuilder().setRequestId(requestId);
    submission.warnings().forEach(shell::warn);
    MissingPaths.of(submission.request()).forEach(shell::warn);
    return request.build();
  }

  /** Prints those of the job's warnings that only the cluster could give. */
  public Job warned(Job job) {
    job.getWarningsList().stream()
        .filter(warning -> !submission.warnings().contains(warning))
        .forEach(shell::warn);
    return job;
  }

  private static boolean isUnreadable(String text) {
    return !RawText.isText(text) || ThisProcess.isReplaced(text);
  }
}
