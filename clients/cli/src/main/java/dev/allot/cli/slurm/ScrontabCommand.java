package dev.allot.cli.slurm;

import dev.allot.api.v1.Crontab;
import dev.allot.api.v1.DeleteCrontabRequest;
import dev.allot.api.v1.GetCrontabRequest;
import dev.allot.api.v1.SetCrontabRequest;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.client.ApiException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.scrontab.Scrontab;
import dev.allot.slurm.options.Arguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists, replaces, edits or removes a user's recurring jobs. */
final class ScrontabCommand extends SlurmCommand {
  private static final String PATH = "/v1/crontab";
  private static final Pattern ENTRY = Pattern.compile("entries\\[(\\d+)]\\.(?:job\\.?)?");

  ScrontabCommand(Shell shell) {
    super(
        shell,
        Scrontab.TABLE,
        "[OPTION]... [FILE|-]\nKeeps your table of jobs that run at set times. A file replaces it.",
        "scrontab -e\nscrontab -l\necho '@daily ./backup.sh' | scrontab -\n");
  }

  @Override
  int execute(Arguments arguments) {
    if (Stream.of("edit", "list", "remove").filter(arguments::has).count()
            + arguments.operands().size()
        > 1) {
      throw new SyntaxException("give one of -e, -l, -r and a file");
    }
    String me = shell.client().jobs().me();
    String owner = arguments.last("user").orElse(me);
    if (arguments.has("remove")) {
      shell.client().delete(PATH, DeleteCrontabRequest.newBuilder().setOwner(owner).build());
    } else if (arguments.has("list")) {
      String text = present(owner);
      if (text.isEmpty()) {
        return ScontrolCommand.refuse(shell, "no crontab for " + owner);
      }
      shell.out().print(text);
    } else if (!owner.equals(me)) {
      throw new CommandException(
          "only " + owner + " may change that crontab; you may list it or remove it");
    } else if (arguments.operands().isEmpty()
        && (arguments.has("edit") || shell.process().isOnTerminal())) {
      edit(present(owner));
    } else {
      replace(
          TextFiles.settings(
              arguments.operands().isEmpty() ? "-" : arguments.operands().getFirst().text(),
              shell));
    }
    return 0;
  }

  private String present(String owner) {
    return shell
        .client()
        .get(
            PATH,
            GetCrontabRequest.newBuilder().setOwner(owner).build(),
            Crontab.getDefaultInstance())
        .getText();
  }

  private void replace(String text) {
    SetCrontabRequest request =
        Scrontab.read(
            text,
            shell.environment().getOrDefault("HOME", shell.directory().toString()),
            shell.now(),
            shell::warn);
    try {
      shell
          .client()
          .put(PATH, request, Crontab.getDefaultInstance())
          .getWarningsList()
          .forEach(shell::warn);
    } catch (ApiException e) {
      throw new CommandException(
          ENTRY
              .matcher(String.valueOf(e.getMessage()))
              .replaceFirst(
                  match ->
                      "line "
                          + request.getEntries(Integer.parseInt(match.group(1))).getLine()
                          + ": ")
              .replace(": : ", ": "));
    }
  }

  /** What is refused stays in its file, so that no typing is lost. */
  private void edit(String before) {
    try {
      Path file =
          Files.writeString(
              Files.createTempFile("scrontab", ""), before.isEmpty() ? Scrontab.TEMPLATE : before);
      String editor =
          shell
              .environment()
              .getOrDefault("VISUAL", shell.environment().getOrDefault("EDITOR", "vi"));
      ProcessBuilder builder =
          new ProcessBuilder("sh", "-c", editor + " \"$0\"", file.toString())
              .inheritIO()
              .directory(shell.directory().toFile());
      builder.environment().clear();
      builder.environment().putAll(shell.environment());
      if (builder.start().waitFor() != 0) {
        throw new CommandException(
            "the editor failed, so nothing was changed; your text is in " + file);
      }
      try {
        String after = TextFiles.settings(file.toString(), shell);
        if (after.equals(before) || (before.isEmpty() && after.equals(Scrontab.TEMPLATE))) {
          shell.note("no changes made");
        } else {
          replace(after);
        }
      } catch (SyntaxException | CommandException e) {
        shell.error(e.getMessage());
        throw new CommandException(
            "nothing was changed; mend " + file + ", and then run: scrontab " + file);
      }
      Files.delete(file);
    } catch (IOException e) {
      throw new CommandException("cannot edit a temporary file: " + e.getMessage());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new CommandException("interrupted while waiting for the editor");
    }
  }
}
