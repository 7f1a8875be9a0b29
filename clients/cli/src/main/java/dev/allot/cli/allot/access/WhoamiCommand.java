package dev.allot.cli.allot.access;

import dev.allot.api.v1.Identity;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Show whom the cluster takes you for.", footer = "  allot whoami")
public final class WhoamiCommand extends Subcommand {
  @Mixin OutputFormat output = new OutputFormat();

  @Override
  public int run(Shell shell) {
    Identity caller = shell.client().get("/v1/identity", Identity.getDefaultInstance());
    output.print(
        shell,
        caller,
        new Table()
                .add("USER", "ROLE", "CREDENTIAL")
                .add(
                    caller.getName(),
                    IdentityText.role(caller.getRole()),
                    IdentityText.credential(caller))
            ::render);
    return 0;
  }
}
