package dev.allot.accounting.accounts;

import dev.allot.accounting.store.AccountTable;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Terms;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks what a caller may change, and throws PERMISSION_DENIED. Administrators pass every check.
 */
record Permissions(Caller caller, AccountTable tree) {
  /** The highest account that the caller coordinates, among this one and its ancestors. */
  Optional<String> topCoordinated(String account) {
    return tree.pathToRoot(account).reversed().stream()
        .filter(
            name ->
                caller.mayCoordinate()
                    && tree.has(name)
                    && tree.get(name).getCoordinatorsList().contains(caller.name()))
        .findFirst();
  }

  boolean isCoordinator() {
    return !caller.isAdministrator();
  }

  void requireAdministrator(String what) {
    if (isCoordinator()) {
      throw ApiErrors.denied("Only an administrator may " + what + ".");
    }
  }

  void requireCoordinatorOf(String account) {
    if (isCoordinator() && topCoordinated(account).isEmpty()) {
      throw ApiErrors.denied(
          "Only an administrator or a coordinator of %s may change its members and sub-accounts."
              .formatted(account));
    }
  }

  void requireCoordinatorAbove(Account account) {
    if (isCoordinator() && topCoordinated(account.getParent()).isEmpty()) {
      throw ApiErrors.denied(
          "Only an administrator or a coordinator of an account above %s may change that account itself."
              .formatted(account.getName()));
    }
  }

  /**
   * Awards and usage move with an account, so a coordinator may move it only within one subtree of
   * theirs.
   */
  void checkMove(String name, String from, String to) {
    if (isCoordinator() && !topCoordinated(from).equals(topCoordinated(to))) {
      throw ApiErrors.denied(
          "The account %s has its place under %s, and only an administrator may put it under %s."
              .formatted(name, from, to));
    }
  }

  /**
   * Checks new terms for a member or sub-account of the parent. {@code before} is null if it is new
   * there.
   */
  void checkTerms(String parent, @Nullable Terms before, Terms after) {
    if (!isCoordinator()) {
      return;
    }
    Optional<String> breach =
        InheritedTerms.of(tree, parent)
            .breach(before == null ? Terms.getDefaultInstance() : before, after);
    if (breach.isPresent()) {
      throw ApiErrors.denied(
          "terms.%s goes beyond what the account %s is given. Stay within that, or ask an administrator."
              .formatted(breach.get(), parent));
    }
    boolean gains =
        before == null
            || shares(after) > shares(before)
            || before.getSharesFromParent() != after.getSharesFromParent();
    if (gains && ranksOutside(parent)) {
      throw ApiErrors.denied(
          "Those in %s are ranked with its siblings, so this would raise its shares. Ask an administrator."
              .formatted(parent));
    }
  }

  /** Checks a member's new terms for single partitions. */
  void checkPartitions(Member before, Member after) {
    after
        .getPartitionsMap()
        .forEach(
            (name, terms) ->
                checkTerms(
                    after.getAccount(),
                    before.getPartitionsOrDefault(name, Terms.getDefaultInstance()),
                    terms));
  }

  /**
   * Whether the account's children compete for shares outside the caller's subtree, because every
   * account up to its top has {@code Fairshare=parent}.
   */
  private boolean ranksOutside(String account) {
    List<String> pathToRoot = tree.pathToRoot(account);
    return pathToRoot
        .subList(0, pathToRoot.indexOf(topCoordinated(account).orElseThrow()) + 1)
        .stream()
        .allMatch(name -> tree.get(name).getTerms().getSharesFromParent());
  }

  private static long shares(Terms terms) {
    return terms.hasShares() ? terms.getShares() : 1;
  }
}
