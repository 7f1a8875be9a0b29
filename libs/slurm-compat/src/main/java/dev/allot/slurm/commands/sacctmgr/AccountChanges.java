package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.BudgetReset;
import dev.allot.api.v1.CreateAccountRequest;
import dev.allot.api.v1.CreateMemberRequest;
import dev.allot.api.v1.DeleteAccountRequest;
import dev.allot.api.v1.DeleteMemberRequest;
import dev.allot.api.v1.Member;
import java.util.List;

/** Makes the items of a batch of changes to accounts and members. */
public final class AccountChanges {
  private AccountChanges() {}

  public static AccountChange create(Account account) {
    return AccountChange.newBuilder()
        .setCreateAccount(CreateAccountRequest.newBuilder().setAccount(account))
        .build();
  }

  public static AccountChange create(Member member) {
    return AccountChange.newBuilder()
        .setCreateMember(CreateMemberRequest.newBuilder().setMember(member))
        .build();
  }

  public static AccountChange update(Account account, List<String> fields) {
    AccountChange.Builder change = AccountChange.newBuilder();
    change.getUpdateAccountBuilder().setAccount(account).getUpdateMaskBuilder().addAllPaths(fields);
    return change.build();
  }

  public static AccountChange update(Member member, List<String> fields) {
    AccountChange.Builder change = AccountChange.newBuilder();
    change.getUpdateMemberBuilder().setMember(member).getUpdateMaskBuilder().addAllPaths(fields);
    return change.build();
  }

  public static AccountChange deleteAccount(String name) {
    return AccountChange.newBuilder()
        .setDeleteAccount(DeleteAccountRequest.newBuilder().setName(name))
        .build();
  }

  public static AccountChange deleteMember(String account, String user) {
    return AccountChange.newBuilder()
        .setDeleteMember(DeleteMemberRequest.newBuilder().setAccount(account).setUser(user))
        .build();
  }

  public static AccountChange reset(BudgetReset.Builder whose) {
    return AccountChange.newBuilder().setResetBudget(whose).build();
  }
}
