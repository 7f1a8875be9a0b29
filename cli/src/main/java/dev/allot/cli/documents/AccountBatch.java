package dev.allot.cli.documents;

import com.google.protobuf.FieldMask;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.CreateAccountRequest;
import dev.allot.api.v1.CreateMemberRequest;
import dev.allot.api.v1.DeleteMemberRequest;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.UpdateAccountRequest;
import dev.allot.api.v1.UpdateMemberRequest;
import dev.allot.cli.client.Accounts;
import dev.allot.slurm.sacctmgr.AccountTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Account documents as one batch of changes, so that they apply together or not at all. */
final class AccountBatch {
  private AccountBatch() {}

  /** Gives a line for each account. */
  static List<String> apply(List<Document> documents, Accounts client) {
    AccountTree present = new AccountTree(client.accounts());
    AccountTree wanted = new AccountTree(present.all());
    documents.stream()
        .filter(document -> !isKept(document, present))
        .forEach(document -> wanted.put((Account) document.message()));
    Map<String, List<Member>> members =
        client.members(documents.stream().map(Document::name).toList(), List.of()).stream()
            .collect(Collectors.groupingBy(Member::getAccount));
    List<AccountChange> changes = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    for (Document document :
        documents.stream()
            .sorted(Comparator.comparingInt(one -> wanted.path(one.name()).size()))
            .toList()) {
      if (isKept(document, present)) {
        lines.add("Kept " + document.title());
        continue;
      }
      Account account = (Account) document.message();
      boolean exists = present.has(account.getName());
      changes.add(
          exists
              ? AccountChange.newBuilder()
                  .setUpdateAccount(
                      UpdateAccountRequest.newBuilder()
                          .setAccount(account)
                          .setUpdateMask(
                              mask(
                                  "parent",
                                  "description",
                                  "organization",
                                  "terms",
                                  "coordinators",
                                  "award_only")))
                  .build()
              : AccountChange.newBuilder()
                  .setCreateAccount(CreateAccountRequest.newBuilder().setAccount(account))
                  .build());
      if (document.stated().contains("members")) {
        replaceMembers(document, members.getOrDefault(account.getName(), List.of()), changes);
      }
      lines.add((exists ? "Set " : "Created ") + document.title());
    }
    client.change(changes);
    return lines;
  }

  private static boolean isKept(Document document, AccountTree present) {
    return document.ensure() == Document.Ensure.PRESENT && present.has(document.name());
  }

  private static void replaceMembers(
      Document document, List<Member> present, List<AccountChange> changes) {
    Set<String> left =
        present.stream().map(Member::getUser).collect(Collectors.toCollection(TreeSet::new));
    for (Member listed : document.members()) {
      Member member = listed.toBuilder().setAccount(document.name()).build();
      // A default moves only when another account claims it.
      FieldMask mask = member.getIsDefault() ? mask("terms", "is_default") : mask("terms");
      changes.add(
          left.remove(member.getUser())
              ? AccountChange.newBuilder()
                  .setUpdateMember(
                      UpdateMemberRequest.newBuilder().setMember(member).setUpdateMask(mask))
                  .build()
              : AccountChange.newBuilder()
                  .setCreateMember(CreateMemberRequest.newBuilder().setMember(member))
                  .build());
    }
    left.forEach(
        user ->
            changes.add(
                AccountChange.newBuilder()
                    .setDeleteMember(
                        DeleteMemberRequest.newBuilder().setAccount(document.name()).setUser(user))
                    .build()));
  }

  private static FieldMask mask(String... paths) {
    return FieldMask.newBuilder().addAllPaths(List.of(paths)).build();
  }
}
