package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.client.ApiException;
import dev.allot.client.JobsClient;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.scontrol.Assignments;
import dev.allot.slurm.commands.scontrol.JobUpdateParser;
import dev.allot.slurm.commands.scontrol.Scontrol;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.Arguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the commands of scontrol that act on jobs. */
record ScontrolJobs(Shell shell) {
  private static final Set<String> OF_EACH_COMPONENT =
      Set.of("name", "comment", "time_limit", "account", "qos", "nice");

  private static final String INVALID_ID = "Invalid job id specified";
  private static final Pattern BY_NAME = Pattern.compile("(?is)(?:job)?name=(.*)");

  int control(String verb, List<String> words) {
    JobsClient jobs = shell.client().jobs();
    if (words.isEmpty()) {
      return ScontrolCommand.refuse(shell, "too few arguments for keyword:" + verb);
    }
    Arguments.refuse(
        words.stream().filter(word -> word.matches("(?i)incomplete|state=.*")).toList());
    List<String> ids = new ArrayList<>();
    for (String word : words) {
      Matcher name = BY_NAME.matcher(word);
      ids.addAll(
          name.matches()
              ? named(name.group(1), Optional.empty())
              : ids(word.replaceFirst("(?i)^job(id)?=", "")));
    }
    int status = 0;
    for (String id :
        ids.stream()
            .flatMap(one -> verb.startsWith("requeue") ? withEndedTasks(one) : Stream.of(one))
            .distinct()
            .toList()) {
      status |=
          onJob(
              id,
              "Invalid user id",
              verb.startsWith("requeue") ? "" : "slurm_suspend error: ",
              () -> {
                switch (verb) {
                  case "hold" -> jobs.hold(id);
                  case "uhold", "holdu" -> jobs.holdReleasably(id);
                  case "release" -> jobs.release(id);
                  case "suspend" -> jobs.suspend(id);
                  case "resume" -> jobs.resume(id);
                  case "requeuehold" -> jobs.requeueHeld(id);
                  default -> jobs.requeue(id);
                }
              });
    }
    return status;
  }

  /** Without an id, a name chooses the jobs and is not changed. */
  int update(List<String> words) {
    Assignments target = new Assignments(words);
    Optional<String> list = target.take("Job|Id");
    Optional<String> user = target.take("UserI|D");
    List<String> ids =
        list.map(ScontrolJobs::ids)
            .orElseGet(
                () ->
                    named(target.take("JobN|ame").or(() -> target.take("Name")).orElse(""), user));
    int status = 0;
    for (String id : ids) {
      status |=
          onJob(id, "Access/permission denied", "", () -> update(id, new Assignments(words), user));
    }
    return status;
  }

  private void update(String id, Assignments words, Optional<String> user) {
    JobsClient jobs = shell.client().jobs();
    Optional<String> _ = words.take("Job|Id");
    Optional<String> _ = words.take("UserI|D");
    if (user.filter(
            name ->
                !shell
                    .process()
                    .users()
                    .part(name, UnixUsers.Entry::name, name)
                    .equals(jobs.get(id, JobView.JOB_VIEW_BRIEF).getOwner()))
        .isPresent()) {
      throw new CommandException("job " + id + " does not belong to " + user.orElseThrow());
    }
    Optional<String> priority = words.take("Pri|ority");
    if (priority.filter(text -> !text.equals("0")).isPresent()) {
      throw new CommandException(
          "Update of this parameter is not supported: priority; the site's policy sets it, so use Nice, scontrol top or release");
    }
    Job job = JobUpdateParser.job(id, words, () -> asItIs(id), shell.now());
    List<String> paths = priority.isPresent() ? words.finish() : ScontrolChanges.changed(words);
    words.warnings().forEach(shell::warn);
    if (!paths.isEmpty()) {
      Job changed = jobs.update(job, paths);
      changed.getWarningsList().forEach(shell::warn);
      // A leader's plain id stands for all the components, in what each has of its own.
      List<String> shared = paths.stream().filter(OF_EACH_COMPONENT::contains).toList();
      if (!id.contains("+") && changed.getComponent().getOffset() == 0 && !shared.isEmpty()) {
        for (int offset = 1; offset < changed.getComponent().getCount(); offset++) {
          jobs.update(job.toBuilder().setId(id + "+" + offset).build(), shared);
        }
      }
    }
    if (priority.isPresent()) {
      jobs.hold(id);
    }
  }

  int notify(List<String> words) {
    if (words.size() < 2) {
      return ScontrolCommand.refuse(shell, "too few arguments for keyword:notify");
    }
    String id = ids(words.getFirst()).getFirst();
    JobsClient jobs = shell.client().jobs();
    return onJob(
        id,
        "Access/permission denied",
        "",
        () -> {
          if (JobFacts.stderr(jobs.notify(id, String.join(" ", words.subList(1, words.size()))))
              .equals("/dev/null")) {
            shell.warn("job " + id + " has no output file, so the message is lost");
          }
        });
  }

  /** A job starts only on nodes that are ready, so there is never anything to wait for. */
  int awaitNodes(List<String> words) {
    if (words.size() != 1) {
      throw new SyntaxException("wait_job takes one job");
    }
    String id = ids(words.getFirst()).getFirst();
    return onJob(
        id,
        "Access/permission denied",
        "",
        () -> {
          Job job = shell.client().jobs().get(id, JobView.JOB_VIEW_BRIEF);
          if (!JobStates.HOLDING.contains(job.getState())) {
            throw new CommandException(
                "job "
                    + id
                    + " is "
                    + JobStates.name(job.getState())
                    + ", and has no nodes to wait for");
          }
          shell.note("Nodes are ready for job " + id);
        });
  }

  int completing() {
    shell.print(
        shell
            .client()
            .jobs()
            .all(JobSelection.of(List.of(), List.of(JobState.JOB_STATE_COMPLETING)))
            .stream()
            .map(job -> "JobId=" + job.getId() + " Nodes(COMPLETING)=" + JobFacts.nodeList(job))
            .toList());
    return 0;
  }

  int write(List<String> words) {
    if (words.size() < 2
        || words.size() > 3
        || Scontrol.keyword(words.getFirst(), List.of("batch_script")).isEmpty()) {
      throw new SyntaxException("write takes: batch_script JOB [FILE|-]");
    }
    String id = ids(words.get(1)).getFirst();
    String file = words.size() == 3 ? words.getLast() : "slurm-" + id + ".sh";
    TextFiles.write(file, shell.client().jobs().get(id, JobView.JOB_VIEW_FULL).getScript(), shell);
    shell.print(
        file.equals("-")
            ? List.of()
            : List.of("batch script for job " + id + " written to " + file));
    return 0;
  }

  static List<String> ids(String list) {
    return JobSelection.ids(JobSelection.split(List.of(list)), INVALID_ID + ": ");
  }

  /** The jobs of this name that belong to a user, or to the caller. */
  private List<String> named(String name, Optional<String> user) {
    JobsClient jobs = shell.client().jobs();
    ListJobsRequest.Builder request =
        ListJobsRequest.newBuilder()
            .setView(JobView.JOB_VIEW_BRIEF)
            .addNames(name)
            .addOwners(user.orElseGet(jobs::me));
    List<String> ids =
        jobs
            .all(
                JobSelection.of(new Arguments(List.of(), List.of()), request, JobStates.ACTIVE)
                    .withNames(shell.process().users()))
            .stream()
            .map(ArrayRows::arrayId)
            .distinct()
            .toList();
    if (ids.isEmpty()) {
      throw new CommandException(
          "No jobs with name " + Printable.line(name) + " belong to " + request.getOwners(0));
    }
    return ids;
  }

  /**
   * Says what went wrong in Slurm's words where it has them, and again after the summary's start if
   * there is one.
   */
  private int onJob(String id, String denied, String summary, Runnable action) {
    try {
      action.run();
      return 0;
    } catch (ApiException e) {
      if (e.affectsAllCalls()) {
        throw e;
      }
      String problem = e.isNotFound() ? INVALID_ID : e.isDenied() ? denied : e.getMessage();
      int status = ScontrolCommand.refuse(shell, problem + " for job " + id);
      return summary.isEmpty() || !(e.isNotFound() || e.isDenied())
          ? status
          : ScontrolCommand.refuse(shell, summary + problem);
    }
  }

  /** What a relative value starts from. One value is then given to all the tasks that are named. */
  private Job asItIs(String id) {
    JobsClient jobs = shell.client().jobs();
    List<Job> rows = jobs.all(JobSelection.of(id, JobStates.ACTIVE));
    if (rows.stream().map(row -> List.of(row.getTimeLimit(), row.getResources())).distinct().count()
        > 1) {
      throw new CommandException(
          "the tasks of job "
              + id
              + " differ in time limit or size; name them one by one, or give the value itself");
    }
    return rows.size() == 1 ? rows.getFirst() : jobs.get(id, JobView.JOB_VIEW_BRIEF);
  }

  /**
   * The scheduler requeues an array's running tasks, and those that have ended only by their own
   * ids.
   */
  private Stream<String> withEndedTasks(String id) {
    List<Job> rows =
        shell.client().jobs().all(JobSelection.of(id, JobStates.parse(List.of("all"))));
    List<Job> started = rows.stream().filter(row -> row.hasTask() && row.hasStartTime()).toList();
    return started.stream().anyMatch(JobFacts::hasEnded)
        ? started.stream().map(ArrayRows::id)
        : Stream.of(id);
  }
}
