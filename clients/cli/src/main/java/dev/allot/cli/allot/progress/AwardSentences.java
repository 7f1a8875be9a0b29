package dev.allot.cli.allot.progress;

import dev.allot.api.v1.Award;
import dev.allot.api.v1.AwardProgress;
import dev.allot.api.v1.Progress;
import dev.allot.cli.allot.output.Cell;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * Says how much is left of an award's cores or RGUs, and whether its use is ahead or behind.
 *
 * @param unit "core" or "RGU"
 */
public record AwardSentences(AwardProgress whole, Progress side, String unit) {
  /** Usage within this part of the target to date is on pace. */
  private static final double NEAR = 0.02;

  /** Less than this part of an award is an error of rounding. */
  private static final double DUST = 1e-9;

  public static double left(Progress side) {
    double left = side.getAwarded() - side.getUsed();
    return left > side.getAwarded() * DUST ? left : 0;
  }

  /** For more awards than can each have their own sentences. */
  public static List<String> ofMany(List<AwardProgress> awards) {
    List<Progress> sides =
        awards.stream()
            .filter(one -> one.hasCpu() || one.hasGpu())
            .map(one -> one.hasCpu() ? one.getCpu() : one.getGpu())
            .toList();
    return List.of(
        "Of %,d awards of compute: %,d ahead of a steady pace, %,d behind it, and %,d used up."
            .formatted(
                sides.size(),
                sides.stream().filter(side -> left(side) > 0 && isAhead(side)).count(),
                sides.stream().filter(AwardSentences::isBehind).count(),
                sides.stream().filter(side -> left(side) == 0).count()),
        "Waits follow recent usage, not these totals. \"allot award status NAME\" explains one award.");
  }

  public List<String> all() {
    Award award = whole.getAward();
    String amount = Cell.of(side.getAwarded()) + " " + unit + "-years";
    if (whole.getElapsed() <= 0) {
      return List.of(
          "%s begins on %s, with all of its %s. It has no effect on waits until then."
              .formatted(award.getName(), award.getStartDate(), amount));
    }
    if (whole.getElapsed() >= 1) {
      return List.of(
          "%s ended on %s, with %s of its %s used. It no longer has an effect on waits."
              .formatted(award.getName(), award.getEndDate(), Cell.of(side.getUsed()), amount));
    }
    if (left(side) == 0) {
      return List.of(
          "%s has nothing left of its %s, and runs until %s. Its jobs still run, because an award is a target and not a cap."
              .formatted(award.getName(), amount, award.getEndDate()));
    }
    return List.of(
        "%s has %s of its %s left, to use by %s."
            .formatted(award.getName(), Cell.of(left(side)), amount, award.getEndDate()),
        "It is %s a steady pace: it has used %s, where steady use would have come to %s. %s"
            .formatted(
                isAhead(side) ? "ahead of" : isBehind(side) ? "behind" : "on",
                Cell.of(side.getUsed()),
                Cell.of(side.getTargetToDate()),
                outlook()));
  }

  private String outlook() {
    double unused = side.getAwarded() - side.getProjected();
    if (Math.abs(unused) <= side.getAwarded() * NEAR) {
      return "At its recent rate it will finish on target.";
    }
    if (unused > 0) {
      return "At its recent rate it will leave " + Cell.of(unused) + " unused.";
    }
    LocalDate first = LocalDate.parse(whole.getAward().getStartDate());
    long days = ChronoUnit.DAYS.between(first, LocalDate.parse(whole.getAward().getEndDate())) + 1;
    double partOfRest = left(side) / (side.getProjected() - side.getUsed());
    double partOfPeriod = whole.getElapsed() + (1 - whole.getElapsed()) * partOfRest;
    return "At its recent rate it will have used all by about "
        + first.plusDays((long) (days * partOfPeriod))
        + ", and its jobs still run after that.";
  }

  private static boolean isAhead(Progress side) {
    return side.getUsed() > side.getTargetToDate() * (1 + NEAR);
  }

  private static boolean isBehind(Progress side) {
    return side.getUsed() < side.getTargetToDate() * (1 - NEAR);
  }
}
