package dev.allot.simulator.replay;

import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.simulator.workload.LoggedJob;
import dev.allot.slurm.Printable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.SequencedMap;

/** Counts the jobs that a replay did not run to their ends, by cause. */
public final class UnrunJobs {
  private record Cause(int jobs, long firstJob, String firstMessage) {}

  private final SequencedMap<String, Cause> causes = new LinkedHashMap<>();
  private boolean anyStuck;

  void refused(LoggedJob job, Outcome.Refused refusal) {
    String cause =
        switch (refusal.field()) {
          case "" ->
              refusal.kind() == Outcome.Kind.INVALID
                  ? "by a submission rule"
                  : "at a limit on submitted jobs";
          case "partition" -> "for the partition";
          case "qos" -> "for the QOS";
          case "account" -> "for the account";
          case "reservation" -> "for the reservation";
          case "timeLimit" -> "for the time limit";
          default -> "for the resources";
        };
    add("refused " + cause, job, refusal.message());
  }

  void stuck(LoggedJob job, Reason reason) {
    anyStuck = true;
    add("could never start (" + reason.word() + ")", job, reason.message());
  }

  void cancelled(LoggedJob job) {
    add("cancelled by preemption", job, "");
  }

  boolean anyStuck() {
    return anyStuck;
  }

  public int count() {
    return causes.values().stream().mapToInt(Cause::jobs).sum();
  }

  /** One for each cause, with the first job as an example. */
  public List<String> sentences() {
    List<String> sentences = new ArrayList<>();
    causes.forEach(
        (name, cause) ->
            sentences.add(
                String.format(
                    Locale.ROOT,
                    "%,d %s. The first was job %d%s",
                    cause.jobs(),
                    name,
                    cause.firstJob(),
                    cause.firstMessage().isEmpty()
                        ? "."
                        : ": " + Printable.line(cause.firstMessage()))));
    return sentences;
  }

  private void add(String name, LoggedJob job, String message) {
    causes.merge(
        name,
        new Cause(1, job.number(), message),
        (before, _) -> new Cause(before.jobs() + 1, before.firstJob(), before.firstMessage()));
  }
}
