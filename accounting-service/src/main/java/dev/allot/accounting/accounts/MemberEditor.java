package dev.allot.accounting.accounts;

import com.google.protobuf.FieldMask;
import dev.allot.accounting.store.AccountTable;
import dev.allot.accounting.store.AuditDiff;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.Member;
import dev.allot.mapping.accounts.AccountFields;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.UpdateMasks;
import java.util.List;

/** Changes memberships, and sees to it that each user has exactly one default account. */
record MemberEditor(
    Transaction transaction, AccountTable tree, Memberships memberships, Permissions permissions) {
  private static final List<String> CHANGEABLE =
      List.of("is_default", "terms", "partitions", "only_these_partitions");

  Member create(Member given) {
    Member member = AccountFields.checked(given);
    String account = tree.get(member.getAccount()).getName();
    permissions.requireCoordinatorOf(account);
    permissions.checkTerms(account, null, member.getTerms());
    permissions.checkPartitions(Member.getDefaultInstance(), member);
    if (memberships.find(account, member.getUser()) != null) {
      throw ApiErrors.alreadyExists(
          "The user %s is already in the account %s. Update that instead."
              .formatted(member.getUser(), account));
    }
    if (member.getIsDefault() || memberships.defaultOf(member.getUser()) == null) {
      member = member.toBuilder().setIsDefault(true).build();
      dropDefault(member.getUser());
    }
    memberships.put(
        member,
        permissions.isCoordinator() && (member.hasTerms() || member.getPartitionsCount() > 0));
    transaction.audit("member.create", account, member.getUser(), AuditDiff.of(own(member)), "");
    return member;
  }

  Member update(Member given, FieldMask mask) {
    Member before = find(given.getAccount(), given.getUser());
    List<String> paths = UpdateMasks.paths(mask, own(given), "", CHANGEABLE);
    Member after =
        AccountFields.checked(UpdateMasks.merge(paths, given, before.toBuilder()).build());
    boolean termsChange =
        !before.equals(after.toBuilder().setIsDefault(before.getIsDefault()).build());
    if (termsChange || !permissions.caller().actsFor(before.getUser())) {
      permissions.requireCoordinatorOf(before.getAccount());
      permissions.checkTerms(before.getAccount(), before.getTerms(), after.getTerms());
      permissions.checkPartitions(before, after);
    }
    if (before.getIsDefault() && !after.getIsDefault()) {
      throw ApiErrors.invalid(
          "member.isDefault",
          "a user always has a default account. Make another the default instead.");
    }
    if (after.getIsDefault() && !before.getIsDefault()) {
      dropDefault(after.getUser());
    }
    replace(before, after, termsChange && permissions.isCoordinator(), "");
    return after;
  }

  void delete(String account, String user) {
    Member member = find(account, user);
    permissions.requireCoordinatorOf(member.getAccount());
    if (member.getAccount().equals(AccountTable.ROOT) && user.equals(AccountTable.ROOT)) {
      throw ApiErrors.precondition("The user root is always in the account root.");
    }
    remove(member, "");
  }

  void remove(Member member, String reason) {
    memberships.delete(member);
    transaction.audit(
        "member.delete", member.getAccount(), member.getUser(), AuditDiff.of(own(member)), reason);
    if (member.getIsDefault()) {
      memberships
          .firstOf(member.getUser())
          .ifPresent(
              next ->
                  replace(
                      next,
                      next.toBuilder().setIsDefault(true).build(),
                      false,
                      "The user left their default account"));
    }
  }

  void replace(Member before, Member after, boolean byCoordinator, String reason) {
    if (!before.equals(after)) {
      memberships.put(after, byCoordinator);
      transaction.audit(
          "member.update",
          after.getAccount(),
          after.getUser(),
          AuditDiff.between(before, after),
          reason);
    }
  }

  Member find(String account, String user) {
    String name = tree.get(Names.account("account", account)).getName();
    Member member = memberships.find(name, Names.name("user", user));
    if (member == null) {
      throw ApiErrors.notFound("The user %s is not in the account %s.".formatted(user, name));
    }
    return member;
  }

  /** A coordinator may not take the default from an account that they do not coordinate. */
  private void dropDefault(String user) {
    Member former = memberships.defaultOf(user);
    if (former != null) {
      if (!permissions.caller().actsFor(user)
          && permissions.topCoordinated(former.getAccount()).isEmpty()) {
        throw ApiErrors.denied(
            "The default account of %s is not one of yours. Only that user or an administrator may change it."
                .formatted(user));
      }
      replace(
          former,
          former.toBuilder().setIsDefault(false).build(),
          false,
          "Another account became the default");
    }
  }

  private static Member own(Member member) {
    return member.toBuilder().clearAccount().clearUser().build();
  }
}
