package dev.allot.client.apply;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.Member;
import dev.allot.client.AccountsClient;
import dev.allot.slurm.commands.sacctmgr.AccountChanges;
import dev.allot.slurm.commands.sacctmgr.AccountTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Applies all Account documents in one call, so that either all take effect or none does. */
final class AccountBatch implements ApplyStep {
  private final AccountsClient client;
  private final List<AccountChange> changes = new ArrayList<>();
  private final List<ApplyOutcome> outcomes = new ArrayList<>();

  AccountBatch(List<Document> documents, AccountsClient client) {
    this.client = client;
    AccountTree present = new AccountTree(client.accounts());
    AccountTree wanted = new AccountTree(present.all());
    documents.stream()
        .filter(document -> !isKept(document, present))
        .forEach(document -> wanted.put(after(document, present)));
    Map<String, List<Member>> members =
        client
            .members(
                documents.stream().map(Document::name).filter(present::has).toList(), List.of())
            .stream()
            .collect(Collectors.groupingBy(Member::getAccount));
    for (Document document :
        documents.stream()
            .sorted(Comparator.comparingInt(one -> wanted.path(one.name()).size()))
            .toList()) {
      outcomes.add(
          isKept(document, present)
              ? ApplyOutcome.kept(document)
              : account(document, present, members.getOrDefault(document.name(), List.of())));
    }
  }

  @Override
  public String subject() {
    return "the accounts";
  }

  @Override
  public List<ApplyOutcome> preview() {
    return outcomes;
  }

  @Override
  public List<ApplyOutcome> send() {
    client.change(changes);
    return outcomes;
  }

  private static boolean isKept(Document document, AccountTree present) {
    return document.ensure() == Document.Ensure.PRESENT && present.has(document.name());
  }

  private static Account after(Document document, AccountTree present) {
    return (Account)
        (present.has(document.name())
            ? SettingMerger.of(
                present.get(document.name()), document.message(), document.changing())
            : document.message());
  }

  private ApplyOutcome account(Document document, AccountTree present, List<Member> members) {
    boolean exists = present.has(document.name());
    Account after = after(document, present);
    List<String> paths = SettingMerger.paths(Account.getDescriptor(), document.changing());
    if (!exists) {
      changes.add(AccountChanges.create(after));
    } else if (!paths.isEmpty()) {
      changes.add(AccountChanges.update(after, paths));
    }
    List<String> lines =
        new ArrayList<>(
            SettingDiff.of(
                "",
                exists ? present.get(document.name()) : Account.getDefaultInstance(),
                after.toBuilder().setParent(AccountTree.parent(after)).build(),
                SettingKind.ACCOUNT.fields()));
    if (document.stated().contains("members")) {
      members(document, members, lines);
    }
    return new ApplyOutcome(
        exists ? ApplyOutcome.Verb.SET : ApplyOutcome.Verb.CREATE, document.title(), lines);
  }

  private void members(Document document, List<Member> present, List<String> lines) {
    Map<String, Member> unlisted = new TreeMap<>();
    present.forEach(member -> unlisted.put(member.getUser(), member));
    for (Member listed : document.members()) {
      Member given = listed.toBuilder().setAccount(document.name()).build();
      String place = "members[" + given.getUser() + "]";
      Member before = unlisted.remove(given.getUser());
      Member after = given;
      if (before == null) {
        changes.add(AccountChanges.create(given));
        lines.add(SettingDiff.line(place, "absent", "present"));
        before = Member.newBuilder().setUser(given.getUser()).build();
      } else {
        after = update(before, given, document.changing(given));
      }
      lines.addAll(SettingDiff.of(place + ".", before, after, SettingKind.memberFields()));
    }
    if (document.removesOtherMembers()) {
      for (String user : unlisted.keySet()) {
        changes.add(AccountChanges.deleteMember(document.name(), user));
        lines.add(SettingDiff.line("members[" + user + "]", "present", "absent"));
      }
    }
  }

  private Member update(Member before, Member given, StatedFields changing) {
    Member after = (Member) SettingMerger.of(before, given, changing);
    if (!changing.parts().isEmpty()) {
      changes.add(
          AccountChanges.update(after, SettingMerger.paths(Member.getDescriptor(), changing)));
    }
    return after;
  }
}
