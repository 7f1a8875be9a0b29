package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import java.math.BigDecimal;
import java.util.Locale;

/** Says that a job breaks a limit, in a sentence and with Slurm's word. */
final class LimitWords {
  private LimitWords() {}

  /**
   * The obstacle for a job that would add its demand to what others hold.
   *
   * @param spent of a budget, besides what running jobs hold
   */
  static Obstacle of(Limit limit, long demand, long held, long spent) {
    String field = limit.isWallTime() ? "timeLimit" : limit.holder().isQos() ? "qos" : "account";
    return new Obstacle(
        field,
        word(limit),
        sentence(limit, demand, held, spent),
        limit,
        limit.kind() == Limits.Kind.BUDGET && demand > limit.amount() - spent);
  }

  private static String sentence(Limit limit, long demand, long held, long spent) {
    String whose = limit.holder().label();
    String unit = unit(limit.resource());
    if (limit.isWallTime()) {
      return AccessChecks.atMost(
          limit.amount(), limit.holder().isQos() ? whose : "account " + limit.holder().account());
    }
    return switch (limit.kind()) {
      case LEAST_PER_JOB ->
          "%s takes only jobs of at least %d %s, and this one has %d."
              .formatted(whose, limit.amount(), unit, demand);
      case PER_NODE ->
          "%s gives a job at most %d %s on each node, and this one has %d."
              .formatted(whose, limit.amount(), unit, demand);
      case TIME_PER_JOB ->
          "%s gives a job at most %s, and this one asks for %d. Ask for less, or for less time."
              .formatted(whose, minutes(limit), Math.ceilDiv(demand, 60));
      case RUNNING_TIME ->
          "the running jobs of %s may have %s ahead of them. %s job needs %s."
              .formatted(
                  whose,
                  minutes(limit),
                  demand > limit.amount() ? "This" : "They have " + minutes(held) + ", and this",
                  minutes(demand));
      case BUDGET ->
          "%s has a budget of %s%s. This job needs %s to reach its time limit."
              .formatted(
                  whose,
                  minutes(limit),
                  demand > limit.amount()
                      ? " in all"
                      : ", of which %s are spent and %s are kept for running jobs"
                          .formatted(minutes(spent), minutes(held)),
                  minutes(demand));
      case PER_JOB, PER_USER, PER_ACCOUNT, TOTAL ->
          limit.holder().isQos() && limit.kind() != Limits.Kind.TOTAL
              ? "%s limits each %s's %s to %d, and this job would make that %d."
                  .formatted(
                      whose,
                      limit.kind().name().substring("PER_".length()).toLowerCase(Locale.ROOT),
                      unit,
                      limit.amount(),
                      held + demand)
              : "%s is limited to %d %s%s, and this job would make that %d."
                  .formatted(
                      whose,
                      limit.amount(),
                      unit,
                      limit.kind() == Limits.Kind.PER_JOB ? " in a job" : "",
                      held + demand);
    };
  }

  private static String minutes(Limit limit) {
    return limit.amount() / 60 + " minutes of " + unit(limit.resource());
  }

  private static String minutes(long seconds) {
    return BigDecimal.valueOf(Math.ceilDiv(seconds, 6), 1).stripTrailingZeros().toPlainString();
  }

  private static String unit(String name) {
    String own = name.substring(name.indexOf(':') + 1);
    return switch (name) {
      case Resources.CPU -> "CPUs";
      case Resources.MEMORY -> "MiB of memory";
      case Resources.GPU -> "GPUs";
      case Limits.NODES -> "nodes";
      case Limits.RUNNING -> "running jobs";
      case Limits.SUBMITTED -> "pending or running jobs";
      case Limits.BILLING -> "billing units";
      default ->
          own
              + (name.startsWith(Resources.GPU)
                  ? " GPUs"
                  : name.startsWith(Limits.LICENCE) ? " licences" : " units");
    };
  }

  /** Slurm's words follow a pattern, with the exceptions that are spelt out here. */
  static String word(Limit limit) {
    boolean qos = limit.holder().isQos();
    String noun =
        switch (limit.resource()) {
          case Resources.CPU -> "Cpu";
          case Resources.MEMORY -> qos && limit.kind() != Limits.Kind.TOTAL ? "Memory" : "Mem";
          case Limits.NODES -> "Node";
          case Limits.RUNNING -> limit.kind().isOfTime() ? "Wall" : "Jobs";
          case Limits.SUBMITTED -> limit.kind() == Limits.Kind.TOTAL ? "SubmitJobs" : "SubmitJob";
          case Limits.BILLING -> "Billing";
          default -> limit.resource().startsWith(Limits.LICENCE) ? "License" : "GRES";
        };
    String whose = qos ? "QOS" : "Assoc";
    boolean cpu = noun.equals("Cpu");
    String ending = noun.matches("Cpu|Node|.*Jobs?") ? "Limit" : "";
    return switch (limit.kind()) {
      case TIME_PER_JOB ->
          whose
              + (limit.isWallTime()
                  ? "MaxWallDurationPerJobLimit"
                  : "Max" + noun + "MinutesPerJob" + (cpu ? "Limit" : ""));
      case PER_JOB -> whose + "Max" + noun + "PerJob" + ending;
      case PER_NODE -> whose + "Max" + noun + "PerNode";
      case LEAST_PER_JOB -> whose + "Min" + noun + (cpu ? "NotSatisfied" : "");
      case BUDGET ->
          whose
              + "Grp"
              + (cpu ? "CPUMinutesLimit" : noun.equals("Wall") ? "WallLimit" : noun + "Minutes");
      case RUNNING_TIME -> whose + "Grp" + (cpu ? "CPURunMinutesLimit" : noun + "RunMinutes");
      case TOTAL -> whose + "Grp" + noun + (noun.equals("Mem") ? "Limit" : ending);
      case PER_USER -> qos ? "QOSMax" + noun + "PerUser" + ending : "AssocMax" + noun + "Limit";
      case PER_ACCOUNT -> "Max" + noun + (noun.equals("SubmitJob") ? "s" : "") + "PerAccount";
    };
  }
}
