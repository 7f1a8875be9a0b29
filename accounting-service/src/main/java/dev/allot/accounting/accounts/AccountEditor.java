package dev.allot.accounting.accounts;

import com.google.common.collect.Maps;
import com.google.protobuf.FieldMask;
import dev.allot.accounting.store.AccountTable;
import dev.allot.accounting.store.AuditDiff;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Terms;
import dev.allot.mapping.accounts.AccountFields;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.UpdateMasks;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Makes the current caller's changes to accounts in memory. {@link #save} then stores them all. */
public final class AccountEditor {
  public static final int MAX_DEPTH = 16;
  private static final List<String> CHANGEABLE =
      List.of(
          "parent", "description", "organization", "terms", "coordinators", "award_only", "group");
  private static final String LOWERED = "An account above it was given less";

  private final Transaction transaction;
  private final AccountTable tree;
  private final Memberships memberships;
  private final Permissions permissions;
  private final MemberEditor members;
  private final UsageEditor usage;

  public AccountEditor(Transaction transaction) {
    this.transaction = transaction;
    tree = new AccountTable(transaction.jdbc());
    memberships = new Memberships(transaction.jdbc());
    permissions = new Permissions(Caller.current(), tree);
    members = new MemberEditor(transaction, tree, memberships, permissions);
    usage = new UsageEditor(transaction, members);
  }

  public AccountTable tree() {
    return tree;
  }

  MemberEditor members() {
    return members;
  }

  /** Reads these users' memberships in one query, ahead of the changes that need them. */
  public void preload(Collection<String> users) {
    memberships.load(users);
  }

  /** Puts a user in an account, and says whether they were new to it. */
  public boolean addMember(String account, String user) {
    boolean isNew = memberships.find(account, user) == null;
    if (isNew) {
      members.create(Member.newBuilder().setAccount(account).setUser(user).build());
    }
    return isNew;
  }

  void apply(AccountChange change) {
    switch (change.getChangeCase()) {
      case CREATE_ACCOUNT -> create(change.getCreateAccount().getAccount());
      case UPDATE_ACCOUNT ->
          update(change.getUpdateAccount().getAccount(), change.getUpdateAccount().getUpdateMask());
      case DELETE_ACCOUNT -> delete(change.getDeleteAccount().getName());
      case CREATE_MEMBER -> members.create(change.getCreateMember().getMember());
      case UPDATE_MEMBER ->
          members.update(
              change.getUpdateMember().getMember(), change.getUpdateMember().getUpdateMask());
      case DELETE_MEMBER ->
          members.delete(change.getDeleteMember().getAccount(), change.getDeleteMember().getUser());
      case SET_RECENT_USAGE -> usage.set(change.getSetRecentUsage());
      case RESET_BUDGET -> usage.reset(change.getResetBudget());
      case CHANGE_NOT_SET ->
          throw ApiErrors.invalid("", "The change is empty. Give one kind of change.");
    }
  }

  public Account create(Account given) {
    Account account = AccountFields.checked(given);
    String name = account.getName();
    if (tree.has(name)) {
      throw ApiErrors.alreadyExists(
          "There is already an account %s. Update it instead.".formatted(name));
    }
    checkPlace(account, 0);
    permissions.checkTerms(account.getParent(), null, account.getTerms());
    tree.nearestLive(name)
        .ifPresent(former -> permissions.checkMove(name, former, account.getParent()));
    if (account.getAwardOnly()) {
      permissions.requireAdministrator("make an account award-only");
    }
    if (!account.getGroup().isEmpty()) {
      permissions.requireAdministrator("make an account follow a group");
    }
    tree.put(account, permissions.isCoordinator() && account.hasTerms());
    transaction.audit(
        "account.create", name, "", AuditDiff.of(account.toBuilder().clearName().build()), "");
    return account;
  }

  public Account update(Account given, FieldMask mask) {
    Account before = tree.get(Names.account("account.name", given.getName()));
    String name = before.getName();
    permissions.requireCoordinatorAbove(before);
    List<String> paths = UpdateMasks.paths(mask, given, "name", CHANGEABLE);
    Account after =
        AccountFields.checked(UpdateMasks.merge(paths, given, before.toBuilder()).build());
    boolean moves = !after.getParent().equals(before.getParent());
    if (moves) {
      checkMove(before, after);
    }
    permissions.checkTerms(after.getParent(), moves ? null : before.getTerms(), after.getTerms());
    if (after.getAwardOnly() != before.getAwardOnly()) {
      permissions.requireAdministrator("change whether an account is award-only");
    }
    if (!after.getGroup().equals(before.getGroup())) {
      permissions.requireAdministrator("change the group that an account follows");
    }
    InheritedTerms former = InheritedTerms.of(tree, name);
    InheritedTerms formerAbove = InheritedTerms.of(tree, before.getParent());
    replace(
        before,
        after,
        permissions.isCoordinator() && !before.getTerms().equals(after.getTerms()),
        "");
    if (moves || !former.equals(InheritedTerms.of(tree, name))) {
      lowerFrom(name, formerAbove, former);
    }
    return tree.get(name);
  }

  void delete(String given) {
    Account account = tree.get(Names.account("name", given));
    String name = account.getName();
    permissions.requireCoordinatorAbove(account);
    if (name.equals(AccountTable.ROOT)) {
      throw ApiErrors.precondition("The account root always exists.");
    }
    if (tree.hasChildren(name)) {
      throw ApiErrors.precondition(
          "The account %s has sub-accounts. Move or delete them first.".formatted(name));
    }
    Optional<String> award =
        transaction
            .sql(
                "SELECT name FROM awards WHERE account = ? AND end_date >= ? ORDER BY name LIMIT 1")
            .params(name, transaction.today())
            .query(String.class)
            .optional();
    if (award.isPresent()) {
      throw ApiErrors.precondition(
          "The award %s of the account %s has yet to end. End or delete it first."
              .formatted(award.get(), name));
    }
    memberships
        .in(List.of(name))
        .forEach(member -> members.remove(member, "The account was deleted"));
    tree.delete(name);
    transaction.audit(
        "account.delete", name, "", AuditDiff.of(account.toBuilder().clearName().build()), "");
  }

  public void save() {
    tree.save();
    memberships.save();
    usage.save();
  }

  private void checkMove(Account before, Account after) {
    String name = before.getName();
    if (tree.has(after.getParent()) && tree.pathToRoot(after.getParent()).contains(name)) {
      throw ApiErrors.invalid(
          "account.parent", "is %s or below it. Choose a parent outside it.".formatted(name));
    }
    int deepest =
        tree.subtree(name).stream()
            .filter(tree::has)
            .mapToInt(below -> tree.pathToRoot(below).size())
            .max()
            .orElseThrow();
    checkPlace(after, deepest - tree.pathToRoot(name).size());
    permissions.checkMove(name, before.getParent(), after.getParent());
  }

  private void checkPlace(Account account, int levelsBelow) {
    String parent = account.getParent();
    if (!tree.has(parent)) {
      throw ApiErrors.invalid(
          "account.parent", "there is no account %s. Create it first.".formatted(parent));
    }
    permissions.requireCoordinatorOf(parent);
    if (tree.pathToRoot(parent).size() + levelsBelow > MAX_DEPTH) {
      throw ApiErrors.invalid(
          "account.parent",
          "the tree would be over %d levels deep. Choose a higher parent.".formatted(MAX_DEPTH));
    }
  }

  /**
   * When an account's limits are lowered, removes what coordinators had set below it that now
   * exceeds them.
   */
  private void lowerFrom(String top, InheritedTerms formerAbove, InheritedTerms formerOfTop) {
    Map<String, InheritedTerms> former = new HashMap<>();
    for (String name : tree.subtree(top).stream().filter(tree::has).toList()) {
      Account account = tree.get(name);
      InheritedTerms was = former.getOrDefault(account.getParent(), formerAbove);
      InheritedTerms wasOwn = name.equals(top) ? formerOfTop : was.below(account.getTerms());
      former.put(name, wasOwn);
      if (tree.isDelegated(name)) {
        Terms terms = InheritedTerms.of(tree, account.getParent()).lowered(account.getTerms(), was);
        replace(
            account,
            AccountFields.checked(account.toBuilder().setTerms(terms).build()),
            false,
            LOWERED);
      }
      for (Member member : memberships.delegatedIn(name)) {
        UnaryOperator<Terms> lowered =
            terms -> InheritedTerms.of(tree, name).lowered(terms, wasOwn);
        members.replace(
            member,
            AccountFields.checked(
                member.toBuilder()
                    .setTerms(lowered.apply(member.getTerms()))
                    .putAllPartitions(
                        Maps.transformValues(member.getPartitionsMap(), lowered::apply))
                    .build()),
            false,
            LOWERED);
      }
    }
  }

  private void replace(Account before, Account after, boolean byCoordinator, String reason) {
    if (!before.equals(after)) {
      tree.put(after, byCoordinator || tree.isDelegated(after.getName()));
      transaction.audit(
          "account.update", after.getName(), "", AuditDiff.between(before, after), reason);
    }
  }
}
