package dev.allot.scheduler.followers.notices;

import dev.allot.api.v1.Award;
import dev.allot.api.v1.AwardProgress;
import dev.allot.api.v1.Progress;
import dev.allot.engine.explain.Budgets;
import dev.allot.engine.queue.eligibility.Limit;
import dev.allot.mapping.LimitMessages;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Something that an account's coordinators should hear of.
 *
 * @param subject names the matter, so that it is told once
 * @param repeats whether it is told again each month for as long as it holds
 */
record InvestigatorNotice(String subject, String account, boolean repeats, MailText text) {
  /** Before this much of an award's period has passed, its use says little. */
  private static final double EARLIEST = 0.1;

  private static final double FAR = 0.5;
  private static final double NEARLY_SPENT = 0.9;
  private static final int DAYS_BEFORE_END = 30;

  static List<InvestigatorNotice> of(AwardProgress progress, LocalDate today) {
    Award award = progress.getAward();
    String about = "The award %s of the account %s".formatted(award.getName(), award.getAccount());
    String more = "\n\nFor more, run: allot award status " + award.getName() + "\n";
    List<InvestigatorNotice> notices = new ArrayList<>();
    BiConsumer<Progress, String> compare =
        (use, unit) -> {
          double ratio = use.getUsed() / use.getTargetToDate();
          if (progress.getElapsed() >= EARLIEST
              && use.getTargetToDate() > 0
              && Math.abs(ratio - 1) > FAR) {
            String side = ratio < 1 ? "behind" : "ahead of";
            notices.add(
                new InvestigatorNotice(
                    "award %s %s %s".formatted(award.getName(), unit, side),
                    award.getAccount(),
                    true,
                    new MailText(
                        "The award %s is far %s its target".formatted(award.getName(), side),
                        String.format(
                            Locale.ROOT,
                            "%s has used %.1f %s-years, and its target to date is %.1f. At its recent rate it will have used %.1f of its %.1f when it ends on %s.%n%n%s%s",
                            about,
                            use.getUsed(),
                            unit,
                            use.getTargetToDate(),
                            use.getProjected(),
                            use.getAwarded(),
                            award.getEndDate(),
                            ratio < 1
                                ? "Time that is not used is not kept for later."
                                : "While the account is ahead, its jobs wait longer than those of accounts that are not.",
                            more))));
          }
        };
    compare.accept(progress.getCpu(), "core");
    compare.accept(progress.getGpu(), "RGU");
    if (!LocalDate.parse(award.getEndDate()).isAfter(today.plusDays(DAYS_BEFORE_END))) {
      notices.add(
          new InvestigatorNotice(
              "award %s ends %s".formatted(award.getName(), award.getEndDate()),
              award.getAccount(),
              false,
              new MailText(
                  "The award %s ends on %s".formatted(award.getName(), award.getEndDate()),
                  "%s ends on %s.%s".formatted(about, award.getEndDate(), more))));
    }
    return notices;
  }

  /** Only an account's own budget is its coordinators' concern, and not a QOS's or one member's. */
  static Optional<InvestigatorNotice> of(Budgets.Standing budget) {
    Limit limit = budget.limit();
    String account = limit.holder().account();
    if (limit.holder().isQos()
        || !limit.holder().user().isEmpty()
        || limit.amount() == 0
        || (double) budget.spent() < NEARLY_SPENT * (double) limit.amount()) {
      return Optional.empty();
    }
    String resource = LimitMessages.nameOf(limit.resource());
    return Optional.of(
        new InvestigatorNotice(
            "budget %s %s %d".formatted(account, resource, limit.amount()),
            account,
            false,
            new MailText(
                "The budget of %s is nearly spent".formatted(account),
                "The account %s has spent %d of its %d minutes of %s. A job starts only if what is left covers its time limit.\n\nFor more, run: allot budgets -A %1$s\n"
                    .formatted(account, budget.spent() / 60, limit.amount() / 60, resource))));
  }
}
