package dev.allot.slurm.submit.steps;

import dev.allot.api.internal.v1.Launch;
import dev.allot.api.v1.Job;
import dev.allot.slurm.launch.JobEnvironment;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.options.Option;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Adds the options that a caller's variables stand for to those typed for srun. */
public final class StepVariables {
  /** Of each of these sets, one that is typed keeps the variables of all from counting. */
  private static final List<Set<String>> RIVALS =
      List.of(
          Set.of("mem", "mem-per-cpu", "mem-per-gpu"),
          Set.of("gres", "gpus", "gpus-per-node", "gpus-per-task"),
          Set.of("gpus-per-task", "ntasks-per-gpu"),
          Set.of("cpus-per-task", "cpus-per-gpu"),
          Set.of("exact", "whole"),
          Set.of("overlap", "exclusive"),
          Set.of("cpu-bind", "cpu_bind", "hint"),
          Set.of("ntasks-per-node", "tasks-per-node"));

  /** What describes the allocation when it is set in a job, and is no wish of a step. */
  private static final Set<String> OF_ALLOCATION =
      Set.of("job-name", "time", "exclusive", "immediate", "tres-per-task");

  private static final Set<String> COUNTS =
      Set.of("ntasks", "nodes", "ntasks-per-node", "tasks-per-node");
  private static final Set<String> STREAMS = Set.of("label", "input", "output", "error");

  private StepVariables() {}

  /** For an srun that asks for a job of its own. */
  public static Arguments forNewJob(Arguments typed, Map<String, String> environment) {
    return added(typed, environment, _ -> true);
  }

  /**
   * For a step of a job that exists. A variable counts only if the job has not set it so, since the
   * step has the job's values anyway, and can then make do with fewer.
   */
  public static Arguments inJob(Arguments typed, Map<String, String> environment, Job job) {
    Map<String, String> changed = new HashMap<>(environment);
    String enclosing = environment.getOrDefault("SLURM_JOB_ID", job.getId());
    if (!enclosing.equals(job.getId())) {
      boolean ofLeader = enclosing.equals(job.getComponent().getLeaderId());
      JobEnvironment.removeJobVariables(changed, ofLeader);
    }
    changed
        .entrySet()
        .removeAll(
            JobEnvironment.of(
                    Launch.newBuilder().setJob(job).build(), job.getAllocation(0).getNode())
                .entrySet());
    boolean inStep = environment.containsKey("SLURM_STEP_ID");
    if (inStep) {
      changed
          .entrySet()
          .removeIf(variable -> describesStep(variable.getKey(), variable.getValue()));
    }
    boolean outgrowsStep = inStep && COUNTS.stream().anyMatch(typed::has);
    return added(
        typed,
        changed,
        given ->
            !SrunOptions.JOB_ONLY.contains(given.name())
                && !OF_ALLOCATION.contains(given.name())
                && given.option().support() == Option.Support.WORKS
                && !(outgrowsStep && COUNTS.contains(given.name())));
  }

  /** What a step tells its tasks of itself, and would not suit a step that one of them starts. */
  private static boolean describesStep(String name, String value) {
    return name.matches("SLURM_(NNODES|MEM_PER_CPU|LABELIO)")
        || (name.equals("SLURM_CPU_BIND") && value.matches("(quiet|verbose),.*"))
        || (name.equals("SLURM_DISTRIBUTION") && value.startsWith("arbitrary"));
  }

  private static Arguments added(
      Arguments typed, Map<String, String> environment, Predicate<GivenOption> counts) {
    return typed.after(
        SrunOptions.SRUN.ofVariables(environment).stream()
            .filter(
                given -> !given.value().isBlank() && !typed.has(given.name()) && counts.test(given))
            .filter(
                given ->
                    RIVALS.stream()
                        .noneMatch(
                            rivals ->
                                rivals.contains(given.name())
                                    && rivals.stream().anyMatch(typed::has)))
            .filter(given -> !(typed.has("pty") && STREAMS.contains(given.name())))
            .toList());
  }
}
