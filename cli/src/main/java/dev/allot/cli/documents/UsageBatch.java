package dev.allot.cli.documents;

import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.RecentUsage;
import dev.allot.cli.client.Accounts;
import dev.allot.cli.shell.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** RecentUsage documents as one batch of changes. */
final class UsageBatch {
  private UsageBatch() {}

  /** Usage is often of people who have since left, so theirs draws a warning and stops nothing. */
  static void apply(List<Document> documents, Shell shell) {
    Accounts client = new Accounts(shell);
    Set<List<String>> members =
        client.members(List.of(), List.of()).stream()
            .map(member -> List.of(member.getAccount(), member.getUser()))
            .collect(Collectors.toSet());
    List<AccountChange> changes = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    for (Document document : documents) {
      RecentUsage usage = (RecentUsage) document.message();
      if (usage.getUser().isEmpty()
          || members.contains(
              List.of(usage.getAccount().toLowerCase(Locale.ROOT), usage.getUser()))) {
        changes.add(AccountChange.newBuilder().setSetRecentUsage(usage).build());
        lines.add("Set " + document.title());
      } else {
        shell.warn(
            document.place()
                + ": "
                + document.title()
                + " is left out; add the user to the account first");
      }
    }
    client.change(changes);
    lines.forEach(shell.out()::println);
  }
}
