package dev.allot.cli.steps.run;

import dev.allot.cli.shell.CommandException;
import dev.allot.cli.steps.port.StepFrame;
import dev.allot.slurm.submit.tasks.World;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Gathers how a step's tasks ended and what they used. A negative code is a signal. */
final class StepResult {
  private static final int SIGNALLED = 128;
  private static final List<String> ADDED =
      List.of("user_us", "system_us", "peak_bytes", "memory_kills");

  /** By job, since each component of a heterogeneous job keeps its own record. */
  private final Map<String, Map<String, Long>> used = new HashMap<>();

  private final BitSet exited = new BitSet();
  private int worst;
  private int abortCode;
  private String state = "";

  static int exitStatus(int code) {
    return code < 0 ? SIGNALLED - code : code;
  }

  synchronized void exited(World.Member member, int rank, int code, long peakBytes) {
    exited.set(rank);
    worst = exitStatus(code) > exitStatus(worst) ? code : worst;
    of(member).merge("task_peak_bytes", peakBytes, Math::max);
  }

  /** Takes in a node's last frame, and returns how many processes were killed for memory there. */
  synchronized long finished(World.Member member, StepFrame done) {
    Function<String, List<String>> values = done.values();
    ADDED.forEach(
        key ->
            values
                .apply(key)
                .forEach(amount -> of(member).merge(key, Long.parseLong(amount), Long::sum)));
    long kills = values.apply("memory_kills").stream().mapToLong(Long::parseLong).sum();
    if (kills > 0) {
      // Tasks that succeed after the loss of a process may have cut their results short.
      worst = worst == 0 ? CommandException.FAILED : worst;
      endAs("OUT_OF_MEMORY");
    }
    return kills;
  }

  /** With 0, the tasks' own statuses decide. */
  synchronized void abortWith(int code) {
    abortCode = code;
  }

  /** The first cause stands. Returns whether this is it. */
  synchronized boolean endAs(String cause) {
    boolean first = state.isEmpty();
    state = first ? cause : state;
    return first;
  }

  synchronized BitSet exitedRanks() {
    return (BitSet) exited.clone();
  }

  synchronized int code() {
    return abortCode != 0 ? abortCode : worst;
  }

  /** For one job's record of steps. */
  synchronized List<String> fields(String job) {
    List<String> fields = new ArrayList<>(List.of("status=" + code()));
    if (!state.isEmpty()) {
      fields.add("state=" + state);
    }
    used.getOrDefault(job, Map.of()).forEach((key, amount) -> fields.add(key + "=" + amount));
    return fields;
  }

  private Map<String, Long> of(World.Member member) {
    return used.computeIfAbsent(member.step().job().getId(), _ -> new TreeMap<>());
  }
}
