package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.jobs.JobSpec;
import java.util.List;
import java.util.Optional;

/** Checks that a job's owner is a member of its account, and that the account allows such a job. */
public final class MembershipChecks {
  private MembershipChecks() {}

  static Optional<Obstacle> obstacle(Accounts accounts, JobSpec spec, String partition) {
    // Jobs from before the first account are not stranded by it.
    if (!accounts.areEnforced() || spec.account().equals(Account.NONE)) {
      return Optional.empty();
    }
    Association association = accounts.member(spec.account(), spec.owner());
    if (association == null) {
      return Optional.of(stranger(accounts, spec));
    }
    if (!association.mayUse(partition)) {
      return Optional.of(
          new Obstacle(
              "account",
              "InvalidAccount",
              "%s may not use partition %s.%s"
                  .formatted(
                      association.label(),
                      partition,
                      AccessChecks.choices(association.partitions().stream()))));
    }
    Terms terms = association.termsIn(partition);
    if (!terms.qos().isEmpty() && !terms.qos().contains(spec.qos())) {
      return Optional.of(
          new Obstacle(
              "qos",
              "InvalidQOS",
              "%s may not use QOS %s.%s"
                  .formatted(
                      association.label(),
                      spec.qos(),
                      AccessChecks.choices(terms.qos().stream()))));
    }
    return Optional.empty();
  }

  /** Why a new job may not have its account. */
  public static Optional<Obstacle> refusal(Accounts accounts, JobSpec spec, long nowMillis) {
    if (!accounts.areEnforced()) {
      return Optional.empty();
    }
    Association association = accounts.member(spec.account(), spec.owner());
    if (association == null) {
      return Optional.of(stranger(accounts, spec));
    }
    return accounts.isClosed(association, nowMillis)
        ? Optional.of(
            invalid(
                "account %s has no award now or to come, and takes no new jobs."
                    .formatted(spec.account()),
                accounts.associationsOf(spec.owner()).stream()
                    .filter(other -> !accounts.isClosed(other, nowMillis))
                    .toList()))
        : Optional.empty();
  }

  private static Obstacle stranger(Accounts accounts, JobSpec spec) {
    List<Association> own = accounts.associationsOf(spec.owner());
    String account =
        own.isEmpty() && spec.account().equals(Account.NONE)
            ? "any account"
            : "account " + spec.account();
    return invalid("user %s is not in %s.".formatted(spec.owner(), account), own);
  }

  private static Obstacle invalid(String cause, List<Association> choices) {
    return new Obstacle(
        "account",
        "InvalidAccount",
        cause
            + (choices.isEmpty()
                ? " Ask a coordinator or an administrator to be added to an account."
                : AccessChecks.choices(
                    choices.stream().map(association -> association.account().name()))));
  }
}
