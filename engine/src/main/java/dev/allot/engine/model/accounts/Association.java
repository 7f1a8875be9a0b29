package dev.allot.engine.model.accounts;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An account, or a user in an account, as Slurm uses the word. Associations are compared by
 * identity.
 */
public final class Association {
  private final int index;
  private final @Nullable Association parent;
  private final Account account;
  private final String user;
  private final boolean isDefault;
  private final Terms terms;

  Association(
      int index,
      @Nullable Association parent,
      Account account,
      String user,
      boolean isDefault,
      Terms own) {
    this.isDefault = isDefault;
    this.index = index;
    this.parent = parent;
    this.account = account;
    this.user = user;
    this.terms = parent == null ? own : own.under(parent.terms);
  }

  /** Its place in {@link Accounts#associations}, which is after its parent's. */
  public int index() {
    return index;
  }

  public @Nullable Association parent() {
    return parent;
  }

  public Account account() {
    return account;
  }

  /** Empty for an account. */
  public String user() {
    return user;
  }

  public boolean isUser() {
    return !user.isEmpty();
  }

  /** With all that it inherits. */
  public Terms terms() {
    return terms;
  }

  /** Whether it is its user's default. */
  boolean isDefault() {
    return isDefault;
  }

  /** From below the root down to this association. */
  public List<Association> path() {
    List<Association> path = new ArrayList<>();
    for (Association association = this;
        association.parent != null;
        association = association.parent) {
      path.add(association);
    }
    return path.reversed();
  }

  /** As a sentence names it. */
  public String label() {
    return (isUser() ? "user " + user + " in " : "") + "account " + account.name();
  }
}
