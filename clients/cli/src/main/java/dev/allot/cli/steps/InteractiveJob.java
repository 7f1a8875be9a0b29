package dev.allot.cli.steps;

import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.StepPort;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.StepAccess;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.ThisProcess;
import dev.allot.cli.submit.JobRejection;
import dev.allot.cli.submit.JobSubmitter;
import dev.allot.client.ApiException;
import dev.allot.client.ClientException;
import dev.allot.client.JobsClient;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.launch.JobEnvironment;
import dev.allot.slurm.launch.RawText;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.submit.sbatch.RejectionWords;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import dev.allot.slurm.submit.steps.SrunOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The job that srun or salloc queues for itself. To the scheduler it is a batch job whose script
 * only waits. It ends when this process closes its connection to the job's first node.
 */
public final class InteractiveJob implements AutoCloseable {
  private static final String ADDRESS = "ALLOT_STEP_ADDRESS";
  private static final String CREDENTIAL = "ALLOT_STEP_CREDENTIAL";
  private static final Duration FIRST_PAUSE = Duration.ofMillis(25);
  private static final String FAILURE = "Unable to allocate resources";
  private static final int END_POLLS = 12;
  private static final int MOST_PAUSES = 120;

  /** The job's script. It ends after a minute if no srun or salloc has connected. */
  private static final String SCRIPT =
      """
      # Holds an allocation for srun or salloc.
      trap '' HUP INT QUIT USR1 USR2
      sleep 60
      [ -e "$ALLOT_SCRIPT_DIR/attached" ] && exec sleep 2147483647\
      """;

  /** The variables that describe a batch script's process, as opposed to its job. */
  private static final Pattern OF_SCRIPT =
      Pattern.compile(
          "ENVIRONMENT|HOSTNAME|CUDA_.*|SLURMD_.*|SLURM_(TOPOLOGY_.*|GTIDS|LOCALID|NODEID|PROCID|PRIO_PROCESS|JOB_USER|[CG]PUS_ON_NODE)");

  private final Shell shell;
  private final Job job;
  private final StepPort port;
  private final StepLink link;
  private volatile boolean closed;
  private int status = CommandException.FAILED;

  private InteractiveJob(Shell shell, Job job, StepPort port) {
    this.shell = shell;
    this.job = job;
    this.port = port;
    link = new StepLink(port, "own");
  }

  /** The job that a process with these variables runs in, if any. */
  public static Optional<StepPort> enclosing(Map<String, String> environment) {
    if (!environment.containsKey(ADDRESS) && environment.containsKey("SLURM_JOB_ID")) {
      throw new CommandException(
          "SLURM_JOB_ID is set but "
              + ADDRESS
              + " is not; keep the job's ALLOT_STEP_ variables, or unset SLURM_JOB_ID to ask for a new job");
    }
    return Optional.ofNullable(environment.get(ADDRESS))
        .map(address -> port(address, environment.getOrDefault(CREDENTIAL, "")));
  }

  /** Queues a job and waits for it. The job is cancelled if this fails or is interrupted. */
  public static InteractiveJob await(
      Shell shell, Arguments arguments, List<Argument> line, String name, Consumer<String> notes) {
    Optional<Duration> longestWait = arguments.last("immediate").map(InteractiveJob::longestWait);
    JobsClient jobs = shell.client().jobs();
    Job queued;
    try {
      queued = submitter(shell, arguments, line, name).submit(jobs, "");
    } catch (ApiException e) {
      throw new CommandException(JobRejection.of(e).tell(shell, FAILURE));
    } catch (RefusalException e) {
      throw new CommandException(JobRejection.of(e).tell(shell, FAILURE));
    }
    String id = queued.getId();
    AtomicBoolean attached = new AtomicBoolean();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> withdraw(shell, jobs, id, attached.get())));
    if (longestWait.isEmpty()) {
      if (shell.program().equals("salloc")) {
        notes.accept("Pending job allocation " + id);
      }
      notes.accept("job " + id + " queued and waiting for resources");
    }
    long queuedAt = System.nanoTime();
    for (int tries = 1; ; tries++) {
      LockSupport.parkNanos(FIRST_PAUSE.toNanos() * Math.min(tries, MOST_PAUSES));
      Optional<InteractiveJob> started = attach(shell, jobs, id);
      if (started.isPresent()) {
        attached.set(true);
        notes.accept("job " + id + " has been allocated resources");
        return started.get();
      }
      if (longestWait.isPresent() && System.nanoTime() - queuedAt >= longestWait.get().toNanos()) {
        giveUpIfPending(shell, jobs, id);
      }
    }
  }

  private static Duration longestWait(String seconds) {
    if (!seconds.matches("\\d{0,9}")) {
      throw new SyntaxException(
          "Invalid --immediate specification: "
              + SyntaxException.quote(seconds)
              + " is not a number of seconds; write it like --immediate=60");
    }
    return Duration.ofSeconds(seconds.isEmpty() ? 1 : Math.max(1, Long.parseLong(seconds)));
  }

  private static void giveUpIfPending(Shell shell, JobsClient jobs, String id) {
    Job job = jobs.get(id, JobView.JOB_VIEW_UNSPECIFIED);
    if (job.getState() == JobState.JOB_STATE_PENDING) {
      jobs.cancel(id);
      throw new CommandException(
          new JobRejection(job.getMessage(), RejectionWords.NOT_AT_ONCE).tell(shell, FAILURE));
    }
  }

  private static Optional<InteractiveJob> attach(Shell shell, JobsClient jobs, String id) {
    try {
      Job job = jobs.get(id, JobView.JOB_VIEW_UNSPECIFIED);
      if (JobFacts.hasEnded(job)) {
        throw new CommandException(
            "Job allocation %s has been revoked (%s). %s"
                .formatted(id, job.getState().name().replace("JOB_STATE_", ""), job.getMessage())
                .strip());
      }
      if (job.getState() != JobState.JOB_STATE_RUNNING) {
        return Optional.empty();
      }
      StepAccess access =
          shell.client().get("/v1/jobs/" + id + "/stepAccess", StepAccess.getDefaultInstance());
      return Optional.of(
          new InteractiveJob(shell, job, port(access.getAddress(), access.getCredential())));
    } catch (ApiException e) {
      if (e.isNotFound() || e.isOutage()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static void withdraw(Shell shell, JobsClient jobs, String id, boolean attached) {
    try {
      if (!attached && !JobFacts.hasEnded(jobs.get(id, JobView.JOB_VIEW_BRIEF))) {
        jobs.cancel(id);
        shell.note("Job allocation " + id + " has been revoked.");
      }
    } catch (ClientException e) {
      shell.error("cannot cancel job " + id + ": " + e.getMessage());
    }
  }

  private static JobSubmitter submitter(
      Shell shell, Arguments arguments, List<Argument> line, String name) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "--job-name=" + name,
                "--wrap=" + SCRIPT,
                "--output=/dev/null",
                "--export=NIL",
                "--propagate=NONE",
                "--no-requeue"));
    if (arguments.last("signal").orElse("").matches("(?i)R?BR?:.*")) {
      throw new CommandException(
          "--signal cannot have B: here, since there is no script; leave it out");
    }
    List<GivenOption> options =
        new ArrayList<>(SbatchOptions.TABLE.parse(Argument.ofCommandLine(words)).options());
    arguments.options().stream()
        .filter(
            given ->
                SrunOptions.JOB_ONLY.contains(given.name())
                    || SrunOptions.SHARED.contains(given.name())
                    || given.name().equals("chdir"))
        .forEach(options::add);
    // SBATCH_ variables are not meant for this job.
    return new JobSubmitter(
        new Arguments(options, List.of()),
        shell.withEnvironment(Map.of()),
        line,
        arguments.operands().stream().findFirst().map(Argument::text).orElse(""));
  }

  private static StepPort port(String address, String credential) {
    return StepPort.newBuilder().setAddress(address).setCredential(credential).build();
  }

  public String id() {
    return job.getId();
  }

  public StepPort port() {
    return port;
  }

  /** The caller's shell, with the job's variables. */
  public Shell inside() {
    Map<String, String> variables = new HashMap<>(shell.environment());
    variables.keySet().removeIf(JobEnvironment::isJobVariable);
    Invocation.Builder origin =
        Invocation.newBuilder()
            .setSubmitDir(shell.directory().toString())
            .setSubmitHost(shell.process().hostName());
    Map<String, String> ofJob =
        JobEnvironment.of(
            Launch.newBuilder().setJob(job).setInvocation(origin).build(),
            job.getAllocation(0).getNode());
    ofJob.keySet().removeIf(OF_SCRIPT.asMatchPredicate());
    variables.putAll(ofJob);
    variables.put(ADDRESS, port.getAddress());
    variables.put(CREDENTIAL, port.getCredential());
    return shell.withEnvironment(variables);
  }

  /** Runs a command on this host with the job's variables, and returns its exit status. */
  public int run(List<String> command, Path directory) {
    // A JVM passes bytes that are not UTF-8 only in the variables that it has inherited.
    ProcessBuilder builder =
        command.stream().allMatch(RawText::isText)
            ? new ProcessBuilder(command)
            : new ProcessBuilder(
                "/bin/bash",
                "-pc",
                command.stream()
                    .map(RawText::shellWord)
                    .collect(Collectors.joining(" ", "exec -- ", "")));
    builder.directory(directory.toFile()).inheritIO();
    Map<String, String> variables = inside().environment();
    builder
        .environment()
        .keySet()
        .removeIf(name -> !variables.containsKey(name) && !ThisProcess.isReplaced(name));
    variables.forEach(
        (name, value) -> {
          if (RawText.isText(name) && RawText.isText(value)) {
            builder.environment().put(name, value);
          }
        });
    // Ctrl-C at the terminal reaches the command too, which decides.
    SignalHandlers.on("INT", () -> {});
    Thread.startVirtualThread(this::reportRevocation);
    try {
      Process process = builder.start();
      SignalHandlers.on("TERM", process::destroy);
      return process.onExit().join().exitValue();
    } catch (IOException e) {
      throw new CommandException(Objects.toString(e.getMessage()));
    }
  }

  private void reportRevocation() {
    try {
      link.receive();
    } catch (IOException _) {
      if (!closed) {
        shell.note("Job allocation " + id() + " has been revoked.");
      }
    }
  }

  /** Makes this the job's exit code, and returns it. */
  public int end(int exitCode) {
    status = exitCode;
    return exitCode;
  }

  @Override
  public void close() {
    closed = true;
    link.write(StepLink.fields(List.of("status=" + status)));
    link.close();
    if (status != 0) {
      reportHowJobEnded();
    }
  }

  /** Reports it if the tasks failed because the job was cancelled or otherwise ended. */
  private void reportHowJobEnded() {
    try {
      for (int tries = 1; tries <= END_POLLS; tries++) {
        Job now = shell.client().jobs().get(id(), JobView.JOB_VIEW_UNSPECIFIED);
        if (JobFacts.hasEnded(now)) {
          if (now.getState() != JobState.JOB_STATE_FAILED && !now.getMessage().isEmpty()) {
            shell.error(
                "job %s ended as %s. %s"
                    .formatted(
                        id(), now.getState().name().replace("JOB_STATE_", ""), now.getMessage()));
          }
          return;
        }
        LockSupport.parkNanos(FIRST_PAUSE.toNanos() * tries);
      }
    } catch (ClientException _) {
      // The tasks' status stands without the explanation.
    }
  }
}
