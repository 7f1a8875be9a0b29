package dev.allot.cli.shell;

import dev.allot.api.v1.AccountChange;
import dev.allot.client.ClientException;
import java.util.List;

/** Warns of new members whose names may be mistyped. */
public final class UnknownUsers {
  /** A load of a whole site is not looked through. */
  private static final int MOST = 200;

  private UnknownUsers() {}

  /** A name is in doubt if neither this machine nor the site's directory knows it. */
  public static void warn(Shell shell, List<AccountChange> made) {
    List<String> names =
        made.stream()
            .filter(AccountChange::hasCreateMember)
            .map(change -> change.getCreateMember().getMember().getUser())
            .distinct()
            .limit(MOST)
            .filter(name -> shell.process().users().find(name).isEmpty())
            .toList();
    try {
      shell
          .client()
          .accounts()
          .unknownUsers(names)
          .forEach(
              name ->
                  shell.warn(
                      "there is no user "
                          + name
                          + " here or in the site's directory; check the spelling"));
    } catch (ClientException failure) {
      shell.warn("the users' names could not be checked: " + failure.getMessage());
    }
  }
}
