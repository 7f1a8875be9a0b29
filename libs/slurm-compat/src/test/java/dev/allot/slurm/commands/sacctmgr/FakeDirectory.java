package dev.allot.slurm.commands.sacctmgr;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.FieldMaskUtil;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.AuditEntry;
import dev.allot.api.v1.ListAuditEntriesRequest;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.UpdateAccountRequest;
import dev.allot.api.v1.UpdateMemberRequest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Accounts in memory, which take the changes of an edit field by field as the masks say. */
final class FakeDirectory implements AccountSource {
  final Map<String, Account> accounts =
      new TreeMap<>(Map.of("root", Account.newBuilder().setName("root").build()));
  final Map<String, Member> members = new TreeMap<>();
  final Map<String, Qos> qos =
      new TreeMap<>(Map.of("normal", Qos.newBuilder().setName("normal").build()));

  private static final FieldMaskUtil.MergeOptions REPLACE =
      new FieldMaskUtil.MergeOptions()
          .setReplaceMessageFields(true)
          .setReplaceRepeatedFields(true)
          .setReplacePrimitiveFields(true);

  @Override
  public List<Account> accounts() {
    return List.copyOf(accounts.values());
  }

  @Override
  public List<Member> members(List<String> inAccounts, List<String> users) {
    return members.values().stream()
        .filter(
            member ->
                AccountTree.among(inAccounts).test(member.getAccount())
                    && AccountTree.among(users).test(member.getUser()))
        .toList();
  }

  @Override
  public List<Qos> qos() {
    return List.copyOf(qos.values());
  }

  @Override
  public List<AuditEntry> audit(ListAuditEntriesRequest request) {
    return List.of();
  }

  ChangePlan take(ChangePlan edit) {
    edit.changes().forEach(this::take);
    Stream.concat(edit.addedQos().stream(), edit.changedQos().stream())
        .forEach(one -> qos.put(one.getName(), one));
    edit.deletedQos().forEach(qos::remove);
    return edit;
  }

  private void take(AccountChange change) {
    switch (change.getChangeCase()) {
      case CREATE_ACCOUNT ->
          assertThat(
                  accounts.put(
                      change.getCreateAccount().getAccount().getName(),
                      change.getCreateAccount().getAccount()))
              .isNull();
      case UPDATE_ACCOUNT -> {
        UpdateAccountRequest update = change.getUpdateAccount();
        Account.Builder account = accounts.get(update.getAccount().getName()).toBuilder();
        FieldMaskUtil.merge(update.getUpdateMask(), update.getAccount(), account, REPLACE);
        accounts.put(account.getName(), account.build());
      }
      case DELETE_ACCOUNT -> accounts.remove(change.getDeleteAccount().getName());
      case CREATE_MEMBER -> {
        Member member = change.getCreateMember().getMember();
        put(
            member.toBuilder()
                .setIsDefault(
                    member.getIsDefault()
                        || members(List.of(), List.of(member.getUser())).isEmpty()));
      }
      case UPDATE_MEMBER -> {
        UpdateMemberRequest update = change.getUpdateMember();
        Member.Builder member =
            members
                .get(update.getMember().getAccount() + " " + update.getMember().getUser())
                .toBuilder();
        FieldMaskUtil.merge(update.getUpdateMask(), update.getMember(), member, REPLACE);
        put(member);
      }
      case DELETE_MEMBER ->
          members.remove(
              change.getDeleteMember().getAccount() + " " + change.getDeleteMember().getUser());
      default -> {}
    }
  }

  private void put(Member.Builder member) {
    if (member.getIsDefault()) {
      members.replaceAll(
          (_, other) ->
              other.getUser().equals(member.getUser())
                  ? other.toBuilder().setIsDefault(false).build()
                  : other);
    }
    members.put(member.getAccount() + " " + member.getUser(), member.build());
  }
}
