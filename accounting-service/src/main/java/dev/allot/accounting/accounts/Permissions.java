package dev.allot.accounting.accounts;

import dev.allot.accounting.store.AccountTree;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.Terms;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a caller may change. Each check passes an administrator, and otherwise throws or passes. */
record Permissions(Caller caller, AccountTree tree) {
  /** The highest account that the caller coordinates, of this one and those above it. */
  Optional<String> realm(String account) {
    return tree.lineage(account).reversed().stream()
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

  void administers(String what) {
    if (isCoordinator()) {
      throw ApiErrors.denied("Only an administrator may " + what + ".");
    }
  }

  void manages(String account) {
    if (isCoordinator() && realm(account).isEmpty()) {
      throw ApiErrors.denied(
          "Only an administrator or a coordinator of %s may change its members and sub-accounts."
              .formatted(account));
    }
  }

  void oversees(Account account) {
    if (isCoordinator() && realm(account.getParent()).isEmpty()) {
      throw ApiErrors.denied(
          "Only an administrator or a coordinator of an account above %s may change that account itself."
              .formatted(account.getName()));
    }
  }

  /** Awards and usage go with an account, so it stays within the same coordinator's. */
  void moves(String name, String from, String to) {
    if (isCoordinator() && !realm(from).equals(realm(to))) {
      throw ApiErrors.denied(
          "The account %s has its place under %s, and only an administrator may put it under %s."
              .formatted(name, from, to));
    }
  }

  /**
   * The terms are those of a member or a sub-account of the parent, and null before it is there.
   */
  void grants(String parent, @Nullable Terms before, Terms after) {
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

  /** Whether the account's children pass up through every account that the caller coordinates. */
  private boolean ranksOutside(String account) {
    List<String> lineage = tree.lineage(account);
    return lineage.subList(0, lineage.indexOf(realm(account).orElseThrow()) + 1).stream()
        .allMatch(name -> tree.get(name).getTerms().getSharesFromParent());
  }

  private static long shares(Terms terms) {
    return terms.hasShares() ? terms.getShares() : 1;
  }
}
