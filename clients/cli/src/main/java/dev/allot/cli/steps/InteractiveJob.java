package dev.allot.cli.steps;

import static java.util.Objects.requireNonNull;

import dev.allot.api.internal.v1.StepPort;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobView;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.port.JobPorts;
import dev.allot.cli.steps.port.StepLink;
import dev.allot.cli.submit.JobRejection;
import dev.allot.cli.submit.JobSubmitter;
import dev.allot.client.ApiException;
import dev.allot.client.ClientException;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Components;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.submit.sbatch.RejectionWords;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import dev.allot.slurm.submit.steps.SrunOptions;
import dev.allot.slurm.values.Signals;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The job that srun or salloc queues for itself. To the scheduler it is a batch job whose script
 * only waits. It ends when this process closes its connection to the job's first node.
 */
public final class InteractiveJob implements AutoCloseable {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(10);
  private static final String FAILURE = "Unable to allocate resources";
  private static final int END_POLLS = 20;
  private static final int MOST_PAUSES = 300;
  private static final int SIGNALLED = 128;
  private static final Set<String> ENDING_SIGNALS = Set.of("HUP", "INT", "QUIT", "TERM");

  /** How long a job may be pending before the user is told so. A pass may just not have run yet. */
  private static final Duration UNREMARKED = Duration.ofMillis(500);

  private static final String TRAP =
      "# Holds an allocation for srun or salloc.\ntrap '' HUP INT QUIT USR1 USR2\n";
  private static final String FOR_EVER = "exec sleep 2147483647";

  /** It ends after a minute if no srun or salloc has connected. */
  private static final String WHILE_ATTACHED =
      "sleep 60\n[ -e \"$ALLOT_SCRIPT_DIR/attached\" ] && " + FOR_EVER;

  private final Shell shell;
  private final JobPorts ports;
  private final Map<String, String> stepDefaults;
  private final @Nullable StepLink link;
  private volatile boolean closed;

  /** -1 until it is known. */
  private int status = -1;

  private InteractiveJob(
      Shell shell, StepPort port, Map<String, String> stepDefaults, boolean owned) {
    this.shell = shell;
    this.stepDefaults = stepDefaults;
    ports = JobPorts.look(port);
    link = owned ? StepLink.open(port, "own", List.of()) : null;
  }

  /** The submission for the options of these components. */
  public static JobSubmitter submitter(
      Shell shell, List<Arguments> components, List<Argument> line, String name) {
    Arguments all = Components.joined(components);
    if (all.last("signal").orElse("").matches("(?i)R?BR?:.*")) {
      throw new CommandException(
          "--signal cannot have B: here, since there is no script; leave it out");
    }
    List<GivenOption> own =
        SbatchOptions.TABLE
            .parse(
                Argument.ofCommandLine(
                    List.of(
                        "--job-name=" + name,
                        "--wrap=" + TRAP + (all.has("no-shell") ? FOR_EVER : WHILE_ATTACHED),
                        "--output=/dev/null",
                        "--export=NIL",
                        "--propagate=NONE",
                        "--no-requeue")))
            .options();
    List<Arguments> ofJob =
        components.stream()
            .map(
                one ->
                    new Arguments(
                        one.keeping(
                                given ->
                                    SrunOptions.JOB_ONLY.contains(given.name())
                                        || SrunOptions.SHARED.contains(given.name())
                                        || given.name().equals("chdir"))
                            .after(own)
                            .options(),
                        List.of()))
            .toList();
    // SBATCH_ variables are not meant for this job.
    return new JobSubmitter(
        ofJob,
        shell.withEnvironment(Map.of()),
        line,
        all.operands().stream().findFirst().map(Argument::text).orElse(""));
  }

  /** Queues a job and waits for it. The job is cancelled if this fails or is interrupted. */
  public static InteractiveJob await(
      Shell shell,
      List<Arguments> components,
      List<Argument> line,
      String name,
      Consumer<String> notes)
      throws InterruptedException {
    Arguments all = Components.joined(components);
    Optional<Duration> longestWait = longestWait(all);
    BlockingQueue<String> signals = new LinkedBlockingQueue<>();
    shell
        .process()
        .attendant()
        .onSignal(
            signal -> {
              if (ENDING_SIGNALS.contains(signal)) {
                signals.add(signal);
              }
            });
    JobSubmitter submitter;
    String id;
    try {
      submitter = submitter(shell, components, line, name);
      id = submitter.submit(shell.client().jobs(), "").getId();
    } catch (ApiException e) {
      throw new CommandException(JobRejection.of(e).tell(shell, FAILURE));
    } catch (RefusalException e) {
      throw new CommandException(JobRejection.of(e).tell(shell, FAILURE));
    }
    Map<String, String> stepDefaults =
        new HashMap<>(submitter.submission().request().getEnvironmentMap());
    stepDefaults.remove("SLURM_EXPORT_ENV");
    InteractiveJob job = null;
    try {
      job =
          new InteractiveJob(
              shell,
              awaitPort(shell, id, longestWait, signals, notes),
              stepDefaults,
              !all.has("no-shell"));
      return job;
    } finally {
      if (job == null) {
        withdraw(shell, id);
      }
    }
  }

  /** The value of --immediate. */
  static Optional<Duration> longestWait(Arguments arguments) {
    return arguments.value(
        seconds -> {
          if (!seconds.matches("\\d{0,9}")) {
            throw new SyntaxException(
                SyntaxException.quote(seconds)
                    + " is not a number of seconds; write it like --immediate=60");
          }
          return Duration.ofSeconds(seconds.isEmpty() ? 1 : Math.max(1, Long.parseLong(seconds)));
        },
        "immediate");
  }

  private static StepPort awaitPort(
      Shell shell,
      String id,
      Optional<Duration> longestWait,
      BlockingQueue<String> signals,
      Consumer<String> notes)
      throws InterruptedException {
    long queuedAt = System.nanoTime();
    boolean told = false;
    for (int tries = 1; ; tries++) {
      String signal =
          signals.poll(FIRST_PAUSE.toNanos() * Math.min(tries, MOST_PAUSES), TimeUnit.NANOSECONDS);
      if (signal != null) {
        throw new CommandException(
            SIGNALLED + Signals.number(signal), "Job allocation " + id + " was interrupted");
      }
      try {
        Job job = shell.client().jobs().get(id, JobView.JOB_VIEW_BRIEF);
        Duration waited = Duration.ofNanos(System.nanoTime() - queuedAt);
        boolean pending = job.getState() == JobState.JOB_STATE_PENDING;
        if (JobFacts.hasEnded(job)) {
          throw new CommandException(
              "Job allocation %s has been revoked (%s). %s"
                  .formatted(
                      id,
                      JobStates.name(job.getState()),
                      shell.client().jobs().get(id, JobView.JOB_VIEW_BASIC).getMessage())
                  .strip());
        } else if (pending
            && longestWait.filter(longest -> waited.compareTo(longest) >= 0).isPresent()) {
          String why = shell.client().jobs().get(id, JobView.JOB_VIEW_BASIC).getMessage();
          shell.client().jobs().cancel(id);
          throw new CommandException(
              new JobRejection(why, RejectionWords.NOT_AT_ONCE).tell(shell, FAILURE));
        } else if (pending && !told && longestWait.isEmpty() && waited.compareTo(UNREMARKED) >= 0) {
          told = true;
          if (shell.program().equals("salloc")) {
            notes.accept("Pending job allocation " + id);
          }
          notes.accept("job " + id + " queued and waiting for resources");
        }
        Optional<StepPort> port =
            job.getState() == JobState.JOB_STATE_RUNNING
                ? JobPorts.granted(shell, id)
                : Optional.empty();
        if (port.isPresent()) {
          if (told) {
            notes.accept("job " + id + " has been allocated resources");
          }
          return port.get();
        }
      } catch (ApiException e) {
        if (!e.isNotFound() && !e.isOutage()) {
          throw e;
        }
      }
    }
  }

  /** Also for a caller that has been killed, whose command has been interrupted for that. */
  private static void withdraw(Shell shell, String id) {
    Thread.interrupted();
    try {
      if (!JobFacts.hasEnded(shell.client().jobs().get(id, JobView.JOB_VIEW_BRIEF))) {
        shell.client().jobs().cancel(id);
        shell.note("Job allocation " + id + " has been revoked.");
      }
    } catch (ClientException e) {
      shell.error("cannot cancel job " + id + ": " + e.getMessage());
    }
  }

  public JobPorts ports() {
    return ports;
  }

  public String id() {
    return ports.job().getId();
  }

  /** The caller's variables, with the job's. */
  public Map<String, String> variables() {
    Map<String, String> variables = ports.inside(shell);
    variables.putAll(stepDefaults);
    return variables;
  }

  /** Has something done if the job ends before this process ends it. */
  public void onRevocation(Runnable action) {
    Thread.startVirtualThread(
        () -> {
          try {
            requireNonNull(link).receive();
          } catch (IOException _) {
            if (!closed) {
              action.run();
            }
          }
        });
  }

  /** Makes this the job's exit code, and returns it. */
  public int end(int exitCode) {
    status = exitCode;
    return exitCode;
  }

  /**
   * Ends the job, unless it was made to be left. If the caller has been killed, it ends as by a
   * hang-up.
   */
  @Override
  public void close() {
    closed = true;
    if (link != null) {
      link.conclude(List.of("status=" + status));
      link.close();
      if (status > 0) {
        reportHowJobEnded();
      }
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
                    .formatted(id(), JobStates.name(now.getState()), now.getMessage()));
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
