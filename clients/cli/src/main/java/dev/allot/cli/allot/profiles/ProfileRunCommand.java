package dev.allot.cli.allot.profiles;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.Profile;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.cli.allot.jobs.JobText;
import dev.allot.cli.allot.jobs.SubmitCommand;
import dev.allot.cli.allot.parsing.SbatchStyleCommand;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.submit.JobSubmitter;
import dev.allot.client.ApiException;
import dev.allot.client.JobsClient;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.submit.sbatch.Sbatch;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Submits a script once for each scale. The scheduler learns from the runs as they complete. */
@Command(
    name = "run",
    description = {
      "Measure a program: run it on whole nodes at the scales 1, 2, 4 and 8, one after another.",
      "It takes sbatch's options, before or after the script. The runs are charged like any job."
    },
    customSynopsis = "allot profile run [OPTIONS] [SCRIPT] [-- ARGUMENT...]",
    preprocessor = SbatchStyleCommand.TakeAll.class,
    footer = {
      "  allot profile run job.sh -J mg -n 16 --wait",
      "  allot profile run --scales 1,2 job.sh -- input.dat"
    })
public final class ProfileRunCommand extends SbatchStyleCommand {
  private static final List<String> SCALES = List.of("1", "2", "4", "8");

  public static OptionTable table() {
    return SbatchOptions.TABLE.plus(
        List.of(Option.works("scales=LIST", "Only these of the scales 1, 2, 4 and 8")));
  }

  @Override
  public int run(Shell shell) {
    Arguments arguments = withoutUnits(table().parse(Argument.ofCommandLine(words)));
    if (printedHelp(shell, arguments, () -> SubmitCommand.describe(spec.commandLine(), table()))) {
      return 0;
    }
    List<String> scales = arguments.has("scales") ? arguments.items("scales") : SCALES;
    if (!SCALES.containsAll(scales)) {
      throw new SyntaxException("--scales takes some of 1, 2, 4 and 8, such as 1,2");
    }
    JobSubmitter submitter =
        new JobSubmitter(
            List.of(arguments),
            shell,
            Argument.ofCommandLine(
                Stream.concat(Stream.of("profile", "run"), words.stream()).toList()),
            "");
    JobsClient jobs = shell.client().jobs();
    List<SubmitJobRequest> runs =
        runs(
            shell,
            submitter,
            jobs,
            SCALES.stream().filter(scales::contains).map(Integer::valueOf).toList());
    Sbatch.Submission submission = submitter.submission();
    List<String> ids = new ArrayList<>();
    for (SubmitJobRequest run : runs) {
      int nodes = run.getResources().getNodes();
      String what =
          "scale " + run.getProfileScale() + " on " + nodes + (nodes == 1 ? " node" : " nodes");
      if (submission.testOnly()) {
        shell.out().println("Would run " + what);
        continue;
      }
      // In turn, since the runs have the same files.
      ids.add(
          jobs.submit(
                  ids.isEmpty()
                      ? run
                      : run.toBuilder()
                          .clearHold()
                          .setDependency("afterok:" + ids.getLast())
                          .setKillOnInvalidDependency(true)
                          .build())
              .getId());
      if (!submission.quiet()) {
        shell
            .out()
            .println(
                submission.parsable()
                    ? ids.getLast()
                    : "Submitted job " + ids.getLast() + " for " + what);
      }
    }
    shell.out().flush();
    return submission.waits() && !submission.testOnly()
        ? await(shell, ids, runs.getFirst(), submission.quiet() || submission.parsable())
        : 0;
  }

  /** A run for each scale that the cluster would accept. */
  private static List<SubmitJobRequest> runs(
      Shell shell, JobSubmitter submitter, JobsClient jobs, List<Integer> scales) {
    SubmitJobRequest compact = compact(shell, submitter.request(""));
    Job tested =
        submitter.warned(
            jobs.test(
                compact.toBuilder()
                    .clearHold()
                    .clearDependency()
                    .clearKillOnInvalidDependency()
                    .clearBeginTime()
                    .build()));
    if (!tested.hasPlannedStart()) {
      throw new CommandException(
          "it is not known how many nodes the job needs, as no start can be planned for it: "
              + tested.getMessage());
    }
    int tasks = compact.getResources().getTasks();
    List<SubmitJobRequest> runs = new ArrayList<>();
    for (int scale : scales) {
      int nodes = scale * tested.getPlannedStart().getAllocationCount();
      if (nodes > tasks) {
        shell.note("scale " + scale + " is left out: it has more nodes than the job has tasks");
        continue;
      }
      SubmitJobRequest.Builder run = compact.toBuilder().setProfileScale(scale);
      run.getResourcesBuilder().setNodes(nodes).setTasksPerNode(Math.ceilDiv(tasks, nodes));
      try {
        jobs.test(run.build());
        runs.add(run.build());
      } catch (ApiException e) {
        if (e.affectsAllCalls()) {
          throw e;
        }
        shell.note("scale " + scale + " is left out: " + e.getMessage());
      }
    }
    if (runs.isEmpty()) {
      throw new CommandException("none of these scales can run; try smaller ones");
    }
    return runs;
  }

  /** Changes a request to take the fewest whole nodes that hold the job. */
  private static SubmitJobRequest compact(Shell shell, SubmitJobRequest asked) {
    SubmitJobRequest.Builder request = asked.toBuilder().setProfileScale(1);
    ResourceRequest.Builder size = request.getResourcesBuilder();
    if (size.hasNodeList()) {
      throw new SyntaxException(
          "--nodelist fixes the nodes, which profiling varies; use --constraint or --partition");
    }
    int tasks =
        size.hasTasks()
            ? size.getTasks()
            : Math.clamp(
                (long) Math.max(1, size.getNodes()) * Math.max(1, size.getTasksPerNode()),
                1,
                Integer.MAX_VALUE);
    if (size.hasNodes() || size.hasTasksPerNode() || size.getExclusive()) {
      shell.warn(
          "the profile will place only jobs that give --ntasks="
              + tasks
              + " without --nodes, --ntasks-per-node or --exclusive");
    }
    size.setTasks(tasks).clearNodes().clearMaxNodes().clearTasksPerNode().setExclusive(true);
    return request.build();
  }

  private static int await(Shell shell, List<String> ids, SubmitJobRequest run, boolean quiet) {

    int status = 0;
    for (String id : ids) {
      Job job = shell.client().jobs().awaitEnd(id);
      if (JobText.exitStatus(job) != 0) {
        shell.note(JobText.summary(job) + ", so nothing is learnt from it");
        status = status == 0 ? JobText.exitStatus(job) : status;
      }
    }
    ResourceRequest size = run.getResources();
    Optional<Profile> learnt =
        ProfileCommand.list(shell, "", run.getName()).getProfilesList().stream()
            .filter(
                one ->
                    one.getTasks() == size.getTasks()
                        && one.getCpusPerTask() == Math.max(1, size.getCpusPerTask()))
            .findFirst();
    if (learnt.isEmpty() && status == 0) {
      throw new CommandException(
          "the runs gave no profile: they were suspended or requeued, or you have too many profiles; see \"allot profile show\"");
    }
    if (!quiet) {
      learnt.ifPresent(profile -> shell.out().println("\n" + ProfileText.whole(profile, 0)));
    }
    return status;
  }
}
