package dev.allot.slurm.commands.scancel;

import static dev.allot.slurm.options.Option.works;

import dev.allot.api.v1.BatchControlJobsRequest;
import dev.allot.api.v1.JobAction;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.OptionTable;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.options.Variable;
import dev.allot.slurm.values.Signals;
import dev.allot.slurm.values.StepRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns scancel's options into the jobs to act on, and the signal if there is one.
 *
 * @param ids the jobs and tasks that are named
 * @param steps those that are named, whose jobs go on
 * @param filtered whether options narrow the choice, so that jobs must be listed first
 * @param signal what to send in place of cancelling
 */
public record Scancel(
    List<String> ids,
    List<StepRef> steps,
    JobSelection selection,
    boolean filtered,
    Optional<String> signal,
    boolean scriptOnly,
    boolean stepsOnly) {
  public static final OptionTable TABLE =
      new OptionTable(
              List.of(
                  works("u,user=NAME", "Only this user's jobs").from("SCANCEL_USER"),
                  works("me", "Only your jobs"),
                  works("n,name=NAME", "Only jobs with this name").from("SCANCEL_NAME"),
                  works("jobname=NAME", "The same as --name"),
                  works("t,state=STATE", "Only PENDING, RUNNING or SUSPENDED jobs")
                      .from("SCANCEL_STATE"),
                  works("p,partition=NAME", "Only jobs in this partition")
                      .from("SCANCEL_PARTITION"),
                  works("A,account=NAME", "Only jobs of this account").from("SCANCEL_ACCOUNT"),
                  works("q,qos=NAME", "Only jobs of this QOS").from("SCANCEL_QOS"),
                  works("R,reservation=NAME", "Only jobs in this reservation"),
                  works("w,nodelist=HOSTS", "Only jobs on these nodes"),
                  works("s,signal=SIGNAL", "Send a signal to its steps in place of cancelling"),
                  works("b,batch", "Signal only the script's own process").from("SCANCEL_BATCH"),
                  works("f,full", "Signal the script, its children and its steps")
                      .from("SCANCEL_FULL"),
                  ThisCluster.OPTION,
                  works("Q,quiet", "Say nothing of unknown or ended jobs (the default)"),
                  works("v,verbose", "Name each job, and those unknown or ended")
                      .from("SCANCEL_VERBOSE"),
                  works("i,interactive", "Ask before each job").from("SCANCEL_INTERACTIVE"),
                  works("wckey=KEY", "Only jobs with this key").from("SCANCEL_WCKEY"),
                  works("c,cron", "Also the jobs of crontabs (they always are)")
                      .from("SCANCEL_CRON"),
                  works("ctld", "Go through the scheduler (it always does)").from("SCANCEL_CTLD"),
                  works("H,hurry", "Stage no files out (none ever are)").from("SCANCEL_HURRY"),
                  works("help", "Show this help"),
                  works("usage", "The same as --help"),
                  works("V,version", "Show the version")))
          .plus(Option.unsupported("sibling=X"))
          .reading(Variable.DEBUG_FLAGS);

  /** The supplier names the caller, and is asked only for --me. */
  public static Scancel of(Arguments arguments, Supplier<String> me) {
    arguments.requireSupported();
    Optional<String> signal = arguments.last("signal").map(Signals::name);
    Map<Boolean, List<StepRef>> named =
        JobSelection.idWords(arguments, "").stream()
            .map(StepRef::parse)
            .collect(Collectors.partitioningBy(ref -> ref.step().isEmpty()));
    List<String> ids =
        JobSelection.ids(
            named.getOrDefault(true, List.of()).stream().map(StepRef::job).toList(),
            "Invalid job id ");
    List<StepRef> steps = named.getOrDefault(false, List.of());
    JobSelection.ids(steps.stream().map(StepRef::job).toList(), "Invalid job id ");
    ListJobsRequest.Builder request =
        ListJobsRequest.newBuilder().addAllIds(ids).addAllOwners(arguments.items("user"));
    if (arguments.has("me")) {
      request.addOwners(me.get());
    }
    boolean filtered =
        Stream.of(
                "user",
                "me",
                "name",
                "jobname",
                "state",
                "partition",
                "account",
                "qos",
                "reservation",
                "nodelist",
                "wckey")
            .anyMatch(arguments::has);
    if (!steps.isEmpty() && (filtered || arguments.has("interactive"))) {
      throw new RefusalException(
          "steps cannot be chosen by filters or with --interactive; name them alone");
    }
    if (!filtered && request.getIdsCount() == 0 && steps.isEmpty()) {
      throw new SyntaxException("No job identification provided");
    }
    boolean scriptOnly = arguments.has("batch") && !arguments.has("full");
    if (signal.equals(Optional.of("KILL")) && !scriptOnly) {
      signal = Optional.empty();
    }
    List<JobState> states =
        new ArrayList<>(
            signal.isPresent() ? List.of(JobState.JOB_STATE_RUNNING) : JobStates.ACTIVE);
    if (arguments.has("state")) {
      states.retainAll(JobStates.parse(arguments.items("state")));
    }
    boolean stepsOnly = !arguments.has("batch") && !arguments.has("full");
    return new Scancel(
        ids,
        steps,
        JobSelection.of(arguments, request, states),
        filtered || arguments.has("interactive"),
        signal,
        scriptOnly,
        stepsOnly);
  }

  /**
   * The same as one call, if it cancels by filters that the scheduler knows and by nothing else.
   */
  public Optional<BatchControlJobsRequest> asBatch() {
    if (!ids.isEmpty()
        || !steps.isEmpty()
        || signal.isPresent()
        || !selection.nodes().isEmpty()
        || !selection.states().equals(JobStates.ACTIVE)) {
      return Optional.empty();
    }
    return Optional.of(
        JobSelection.batch(JobAction.JOB_ACTION_CANCEL, selection.request()).build());
  }
}
