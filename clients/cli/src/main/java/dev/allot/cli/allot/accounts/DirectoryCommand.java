package dev.allot.cli.allot.accounts;

import dev.allot.api.v1.SyncDirectoryRequest;
import dev.allot.api.v1.SyncDirectoryResponse;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Make accounts follow the site's directory.",
    subcommands = DirectoryCommand.Sync.class,
    footer = "  allot directory sync --dry-run")
public final class DirectoryCommand extends Subcommand {
  @Override
  public int run(Shell shell) {
    throw new SyntaxException("say what to do: sync");
  }

  @Command(
      name = "sync",
      description = "Do now what the scheduler does at intervals.",
      footer = "  allot directory sync --dry-run")
  static final class Sync extends Subcommand {
    @Option(names = "--dry-run", description = "Only say what would change.")
    boolean dryRun;

    @Option(
        names = "--force",
        description = "Also remove members where so many would go, or a group is empty or gone.")
    boolean force;

    @Mixin OutputFormat output = new OutputFormat();

    @Override
    public int run(Shell shell) {
      SyncDirectoryResponse done =
          shell
              .client()
              .post(
                  "/v1/directory:sync",
                  SyncDirectoryRequest.newBuilder().setValidateOnly(dryRun).setForce(force).build(),
                  SyncDirectoryResponse.getDefaultInstance(),
                  dryRun);
      output.print(
          shell,
          done,
          () ->
              done.getChangesCount() == 0
                  ? "Nothing to change"
                  : done.getChangesList().stream()
                      .map(change -> Printable.line((dryRun ? "Would " : "Done: ") + change))
                      .collect(Collectors.joining("\n")));
      done.getWarningsList().forEach(shell::warn);
      return 0;
    }
  }
}
