package dev.allot.engine.model.accounts;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An account, or a user in an account, as Slurm uses the word. Associations are compared by
 * identity.
 */
public final class Association {
  private final int index;
  private final @Nullable Association parent;
  private final Account account;
  private final @Nullable Member member;
  private final Terms terms;

  Association(int index, @Nullable Association parent, Account account, @Nullable Member member) {
    this.index = index;
    this.parent = parent;
    this.account = account;
    this.member = member;
    this.terms = inherited(member == null ? account.terms() : member.terms(), parent);
  }

  private static Terms inherited(Terms own, @Nullable Association parent) {
    return parent == null ? own : own.under(parent.terms);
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
    return member == null ? "" : member.user();
  }

  public boolean isUser() {
    return member != null;
  }

  /** With all that it inherits. */
  public Terms terms() {
    return terms;
  }

  /** Its terms in one partition. */
  public Terms termsIn(String partition) {
    Terms own = member == null ? null : member.partitions().get(partition);
    return own == null ? terms : inherited(own, parent);
  }

  /** The partitions for which it has terms of its own. */
  public Set<String> partitions() {
    return member == null ? Set.of() : member.partitions().keySet();
  }

  public boolean mayUse(String partition) {
    return member == null || !member.confined() || partitions().contains(partition);
  }

  /** Whom its jobs in one partition count for. */
  public Holder holderIn(String partition) {
    return new Holder(
        "", account.name(), user(), partitions().contains(partition) ? partition : "");
  }

  /** Whether it is its user's default. */
  boolean isDefault() {
    return member != null && member.isDefault();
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
    return holderIn("").label();
  }
}
