package dev.allot.cli.steps.port;

import dev.allot.api.internal.v1.Allocation;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.StepPort;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.StepAccess;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.ApiException;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.launch.JobEnvironment;
import dev.allot.slurm.submit.steps.Holding;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a job's first node says of the job at one moment.
 *
 * @param nextStep the number that the next step gets
 * @param releases counts the steps that have ended, if the node tells of that
 * @param busy what the running steps hold, by index in the allocation
 */
public record JobPorts(
    StepPort first,
    Allocation allocation,
    int nextStep,
    Optional<String> releases,
    Map<Integer, Holding> busy) {
  public static final String ADDRESS = "ALLOT_STEP_ADDRESS";
  public static final String CREDENTIAL = "ALLOT_STEP_CREDENTIAL";

  private static final Duration PAUSE = Duration.ofMillis(100);

  /** The port of the job that a process with these variables runs in, if any. */
  public static Optional<StepPort> enclosing(Map<String, String> environment) {
    if (!environment.containsKey(ADDRESS) && environment.containsKey("SLURM_JOB_ID")) {
      throw new CommandException(
          "SLURM_JOB_ID is set but "
              + ADDRESS
              + " is not; keep the job's ALLOT_STEP_ variables, name the job with --jobid, or unset SLURM_JOB_ID to ask for a new job");
    }
    return Optional.ofNullable(environment.get(ADDRESS))
        .map(address -> port(address, environment.getOrDefault(CREDENTIAL, "")));
  }

  /** The port of a running job of the caller's, by any of its names. */
  public static StepPort ofJob(Shell shell, String id) {
    Map<String, String> environment = shell.environment();
    if (id.equals(environment.get("SLURM_JOB_ID")) && environment.containsKey(ADDRESS)) {
      return enclosing(environment).orElseThrow();
    }
    for (int tries = 0; ; tries++) {
      Job job = shell.client().jobs().get(id, JobView.JOB_VIEW_BRIEF);
      if (job.getState() != JobState.JOB_STATE_RUNNING || job.hasArray()) {
        throw new CommandException(
            "Unable to confirm allocation for job %s: it is %s"
                .formatted(
                    id,
                    job.hasArray()
                        ? "an array; name one of its tasks"
                        : JobStates.name(job.getState())));
      }
      if (!job.getOwner().equals(shell.client().jobs().me())) {
        throw new CommandException(
            "Unable to confirm allocation for job %s: Access/permission denied; only its owner may enter it"
                .formatted(id));
      }
      Optional<StepPort> port = granted(shell, job.getId());
      if (port.isPresent()) {
        return port.get();
      }
      // A job counts as running while its nodes still launch it.
      if (tries == 100 || Thread.currentThread().isInterrupted()) {
        throw new CommandException(
            "job %s takes no steps: it is still being launched, or its backend has none"
                .formatted(id));
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  /** The port that the cluster names for a job, once its script has started. */
  public static Optional<StepPort> granted(Shell shell, String number) {
    try {
      StepAccess access =
          shell.client().get("/v1/jobs/" + number + "/stepAccess", StepAccess.getDefaultInstance());
      return Optional.of(port(access.getAddress(), access.getCredential()));
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  public static JobPorts look(StepPort first) {
    return ask(first, List.of());
  }

  /** The same once another step has ended, or with {@code briefly} after a moment at most. */
  JobPorts next(boolean briefly) throws InterruptedException {
    if (isOfFormatOne() || briefly) {
      Thread.sleep(PAUSE);
      return look(first);
    }
    return ask(first, List.of("after=" + releases.get()));
  }

  /** Whether the job still runs under a supervisor of the first release, which only counts CPUs. */
  boolean isOfFormatOne() {
    return releases.isEmpty();
  }

  public Job job() {
    return allocation.getJob();
  }

  /** That of the node with this index in the allocation. */
  public StepPort port(int share) {
    return share == 0 ? first : allocation.getOtherPorts(share - 1);
  }

  /** The components of a heterogeneous job, if this is its leader, and otherwise only this job. */
  public int components() {
    return 1 + allocation.getComponentPortsCount();
  }

  public JobPorts component(int offset) {
    return offset == 0 ? this : look(allocation.getComponentPorts(offset - 1));
  }

  /** The caller's variables, with this job's in place of any other's. */
  public Map<String, String> inside(Shell shell) {
    Map<String, String> variables = new HashMap<>(shell.environment());
    JobEnvironment.removeJobVariables(variables, !variables.containsKey("SLURM_JOB_ID"));
    Invocation.Builder origin =
        Invocation.newBuilder()
            .setSubmitDir(shell.directory().toString())
            .setSubmitHost(shell.process().hostName());
    Map<String, String> ofJob =
        JobEnvironment.of(
            Launch.newBuilder().setJob(job()).setInvocation(origin).build(),
            job().getAllocation(0).getNode());
    // These describe a batch script's process, as opposed to its job.
    ofJob
        .keySet()
        .removeIf(
            name ->
                name.matches(
                    "ENVIRONMENT|HOSTNAME|CUDA_.*|SLURMD_.*|SLURM_(TOPOLOGY_.*|GTIDS|LOCALID|NODEID|PROCID|PRIO_PROCESS|JOB_USER|[CG]PUS_ON_NODE)"));
    variables.putAll(ofJob);
    variables.putAll(JobEnvironment.ofComponent(job()));
    allocation.getComponentPortsList().forEach(port -> variables.putAll(port.getVariablesMap()));
    variables.put(ADDRESS, first.getAddress());
    variables.put(CREDENTIAL, first.getCredential());
    return variables;
  }

  List<List<String>> gpuTypes() {
    return Stream.<List<String>>concat(
            Stream.of(allocation.getGpuTypesList()),
            allocation.getOtherPortsList().stream().map(StepPort::getGpuTypesList))
        .toList();
  }

  private static JobPorts ask(StepPort first, List<String> fields) {
    try (StepLink link = StepLink.open(first, "look", fields)) {
      Function<String, List<String>> view = link.answer().values();
      return new JobPorts(
          first,
          Allocation.parseFrom(Base64.getDecoder().decode(view.apply("allocation").getFirst())),
          Integer.parseInt(view.apply("step").getFirst()),
          view.apply("releases").stream().findFirst(),
          Holding.parse(view.apply("cpus")));
    } catch (IOException e) {
      throw new CommandException(
          "the job's first node sent an unreadable allocation: " + e.getMessage());
    }
  }

  private static StepPort port(String address, String credential) {
    return StepPort.newBuilder().setAddress(address).setCredential(credential).build();
  }
}
