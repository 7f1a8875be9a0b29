package dev.allot.accounting.accounts;

import com.google.protobuf.FieldMask;
import dev.allot.accounting.books.Differences;
import dev.allot.accounting.books.Sitting;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Terms;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import dev.allot.platform.fields.UpdateMasks;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Changes accounts for the present caller, in memory, until {@link #save} stores it all. */
public final class AccountEditor {
  public static final int MAX_DEPTH = 16;
  private static final List<String> CHANGEABLE =
      List.of("parent", "description", "organization", "terms", "coordinators", "award_only");
  private static final String LOWERED = "An account above it was given less";

  private final Sitting sitting;
  private final Tree tree;
  private final Roster roster;
  private final Authority authority;
  private final MemberEditor members;
  private final UsageEditor usage;

  public AccountEditor(Sitting sitting) {
    this.sitting = sitting;
    tree = new Tree(sitting.jdbc());
    roster = new Roster(sitting.jdbc());
    authority = new Authority(Caller.current(), tree);
    members = new MemberEditor(sitting, tree, roster, authority);
    usage = new UsageEditor(sitting, members);
  }

  public Tree tree() {
    return tree;
  }

  MemberEditor members() {
    return members;
  }

  /** Says which users are about to be needed, so that they are read together. */
  public void expect(Collection<String> users) {
    roster.load(users);
  }

  /** Puts a user in an account, and says whether they were new to it. */
  public boolean enrol(String account, String user) {
    boolean isNew = roster.find(account, user) == null;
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
    authority.grants(account.getParent(), null, account.getTerms());
    tree.heir(name).ifPresent(heir -> authority.moves(name, heir, account.getParent()));
    if (account.getAwardOnly()) {
      authority.administers("make an account award-only");
    }
    tree.put(account, authority.isCoordinator() && account.hasTerms());
    sitting.audit(
        "account.create", name, "", Differences.of(account.toBuilder().clearName().build()), "");
    return account;
  }

  public Account update(Account given, FieldMask mask) {
    Account before = tree.get(Names.account("account.name", given.getName()));
    String name = before.getName();
    authority.oversees(before);
    List<String> paths = UpdateMasks.paths(mask, given, "name", CHANGEABLE);
    Account after =
        AccountFields.checked(UpdateMasks.merge(paths, given, before.toBuilder()).build());
    boolean moves = !after.getParent().equals(before.getParent());
    if (moves) {
      checkMove(before, after);
    }
    authority.grants(after.getParent(), moves ? null : before.getTerms(), after.getTerms());
    if (after.getAwardOnly() != before.getAwardOnly()) {
      authority.administers("change whether an account is award-only");
    }
    Ceiling former = Ceiling.of(tree, name);
    Ceiling formerAbove = Ceiling.of(tree, before.getParent());
    replace(
        before,
        after,
        authority.isCoordinator() && !before.getTerms().equals(after.getTerms()),
        "");
    if (moves || !former.equals(Ceiling.of(tree, name))) {
      lowerFrom(name, formerAbove, former);
    }
    return tree.get(name);
  }

  void delete(String given) {
    Account account = tree.get(Names.account("name", given));
    String name = account.getName();
    authority.oversees(account);
    if (name.equals(Tree.ROOT)) {
      throw ApiErrors.precondition("The account root always exists.");
    }
    if (tree.hasChildren(name)) {
      throw ApiErrors.precondition(
          "The account %s has sub-accounts. Move or delete them first.".formatted(name));
    }
    Optional<String> award =
        sitting
            .jdbc()
            .sql(
                "SELECT name FROM awards WHERE account = ? AND end_date >= ? ORDER BY name LIMIT 1")
            .params(name, sitting.today())
            .query(String.class)
            .optional();
    if (award.isPresent()) {
      throw ApiErrors.precondition(
          "The award %s of the account %s has yet to end. End or delete it first."
              .formatted(award.get(), name));
    }
    roster.in(List.of(name)).forEach(member -> members.remove(member, "The account was deleted"));
    tree.delete(name);
    sitting.audit(
        "account.delete", name, "", Differences.of(account.toBuilder().clearName().build()), "");
  }

  public void save() {
    tree.save();
    roster.save();
    usage.save();
  }

  private void checkMove(Account before, Account after) {
    String name = before.getName();
    if (tree.has(after.getParent()) && tree.lineage(after.getParent()).contains(name)) {
      throw ApiErrors.invalid(
          "account.parent", "is %s or below it. Choose a parent outside it.".formatted(name));
    }
    int deepest =
        tree.family(name).stream()
            .filter(tree::has)
            .mapToInt(below -> tree.lineage(below).size())
            .max()
            .orElseThrow();
    checkPlace(after, deepest - tree.lineage(name).size());
    authority.moves(name, before.getParent(), after.getParent());
  }

  private void checkPlace(Account account, int levelsBelow) {
    String parent = account.getParent();
    if (!tree.has(parent)) {
      throw ApiErrors.invalid(
          "account.parent", "there is no account %s. Create it first.".formatted(parent));
    }
    authority.manages(parent);
    if (tree.lineage(parent).size() + levelsBelow > MAX_DEPTH) {
      throw ApiErrors.invalid(
          "account.parent",
          "the tree would be over %d levels deep. Choose a higher parent.".formatted(MAX_DEPTH));
    }
  }

  /** What coordinators set must not outlast the grant that allowed it. */
  private void lowerFrom(String top, Ceiling formerAbove, Ceiling formerOfTop) {
    Map<String, Ceiling> former = new HashMap<>();
    for (String name : tree.family(top).stream().filter(tree::has).toList()) {
      Account account = tree.get(name);
      Ceiling was = former.getOrDefault(account.getParent(), formerAbove);
      Ceiling wasOwn = name.equals(top) ? formerOfTop : was.below(account.getTerms());
      former.put(name, wasOwn);
      if (tree.isDelegated(name)) {
        Terms terms = Ceiling.of(tree, account.getParent()).lowered(account.getTerms(), was);
        replace(
            account,
            AccountFields.checked(account.toBuilder().setTerms(terms).build()),
            false,
            LOWERED);
      }
      for (Member member : roster.delegatedIn(name)) {
        Terms terms = Ceiling.of(tree, name).lowered(member.getTerms(), wasOwn);
        members.replace(
            member,
            AccountFields.checked(member.toBuilder().setTerms(terms).build()),
            false,
            LOWERED);
      }
    }
  }

  private void replace(Account before, Account after, boolean byCoordinator, String reason) {
    if (!before.equals(after)) {
      tree.put(after, byCoordinator || tree.isDelegated(after.getName()));
      sitting.audit(
          "account.update", after.getName(), "", Differences.between(before, after), reason);
    }
  }
}
