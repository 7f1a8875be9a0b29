package dev.allot.cli.allot;

import dev.allot.api.v1.ListUsersRequest;
import dev.allot.api.v1.ListUsersResponse;
import dev.allot.api.v1.User;
import dev.allot.cli.client.Settings;
import dev.allot.cli.documents.Kind;
import dev.allot.cli.shell.Shell;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "List the records of users, which give pods their uids.",
    footer = {"  allot users", "  echo '{kind: User, name: alice, uid: 1001}' | allot apply -f -"})
final class UsersCommand extends Subcommand {
  @Mixin Listing listing = new Listing();

  @Override
  int run(Shell shell) {
    ListUsersResponse all =
        new Settings(shell)
            .all(
                Kind.USER.path(),
                ListUsersRequest.getDefaultInstance(),
                ListUsersResponse.getDefaultInstance());
    Table table = new Table().add("USER", "UID", "GID", "GROUPS");
    for (User user : all.getUsersList()) {
      table.add(
          user.getName(),
          user.getUid(),
          user.getGid() == 0 ? user.getUid() : user.getGid(),
          user.getGroupsList().stream().map(String::valueOf).collect(Collectors.joining(",")));
    }
    listing.print(shell, all, Kind.USER, all.getUsersList(), table::render);
    return 0;
  }
}
