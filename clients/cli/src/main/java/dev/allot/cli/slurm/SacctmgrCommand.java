package dev.allot.cli.slurm;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.allot.api.v1.Qos;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.cli.shell.UnknownUsers;
import dev.allot.client.AccountsClient;
import dev.allot.client.AllotClient;
import dev.allot.client.ApiException;
import dev.allot.client.ClientException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.sacctmgr.ChangePlan;
import dev.allot.slurm.commands.sacctmgr.Sacctmgr;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.Arguments;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Shows and changes accounts, by one statement or by a script on standard input. */
final class SacctmgrCommand extends SlurmCommand {
  /** A changed QOS is sent whole, but for what sacctmgr cannot set. */
  private static final List<String> QOS_FIELDS =
      Qos.getDescriptor().getFields().stream()
          .map(FieldDescriptor::getName)
          .filter(name -> !Set.of("name", "is_default", "access").contains(name))
          .toList();

  private final Prompter prompter = new Prompter(shell);

  SacctmgrCommand(Shell shell) {
    super(
        shell,
        Sacctmgr.TABLE,
        """
        [OPTION]... [COMMAND]
        Shows and changes accounts. With no command, reads commands from standard input.

          add ENTITY NAME SETTING...
          modify ENTITY [where] CONDITION... set SETTING...
          delete ENTITY [where] CONDITION...
          show ENTITY [CONDITION]... [withassoc] [withcoord] [tree] [format=FIELDS]
          load FILE
          dump CLUSTER [File=FILE]

        An entity is account, user, association, coordinator, qos, event, transaction or cluster.\
        """,
        """
        sacctmgr add account physics Parent=science Fairshare=100
        sacctmgr -i add user alice Account=physics MaxJobs=50
        sacctmgr -i modify user alice where account=physics set RawUsage=86400
        sacctmgr show association tree format=Account,User,Share,QOS
        """);
  }

  @Override
  int execute(Arguments arguments) {
    arguments.requireSupported();
    warnOfIgnored(arguments);
    List<String> words = arguments.operands().stream().map(Argument::text).toList();
    return words.isEmpty() ? script(arguments) : statement(arguments, words, true);
  }

  /** As in Slurm, a line that fails does not stop those after it. */
  private int script(Arguments arguments) {
    boolean typed = shell.process().isOnTerminal();
    Supplier<Optional<String>> next = () -> prompter.ask("sacctmgr: ");
    if (!typed) {
      Iterator<String> lines = TextFiles.settings("-", shell).lines().iterator();
      next = () -> lines.hasNext() ? Optional.of(lines.next()) : Optional.empty();
    }
    int status = 0;
    int number = 0;
    for (Optional<String> line = next.get();
        line.isPresent() && !line.get().strip().matches("(?i)exit|quit");
        line = next.get()) {
      number++;
      try {
        List<String> words = Sacctmgr.words(line.get());
        status = Math.max(status, words.isEmpty() ? 0 : statement(arguments, words, typed));
      } catch (SyntaxException | CommandException | ClientException e) {
        if (e instanceof ApiException refusal && refusal.affectsAllCalls()) {
          throw new CommandException("stopped at line " + number + ": " + e.getMessage());
        }
        shell.error((typed ? "" : "line " + number + ": ") + e.getMessage());
        status = CommandException.FAILED;
      }
    }
    return status;
  }

  private int statement(Arguments arguments, List<String> words, boolean canAsk) {
    if (words.equals(List.of("help"))) {
      return run(List.of("--help"));
    }
    Sacctmgr statement = new Sacctmgr(words);
    statement.warnings().forEach(shell::warn);
    AccountsClient accounts = shell.client().accounts();
    return switch (statement.action()) {
      case SHOW -> {
        statement.show(arguments, accounts, shell.now()).forEach(shell.out()::println);
        yield 0;
      }
      case DUMP -> dump(statement.file(), statement.dump(accounts));
      case LOAD ->
          commit(
              arguments,
              statement,
              Sacctmgr.load(TextFiles.settings(statement.file(), shell), accounts),
              canAsk);
      case CHANGE -> commit(arguments, statement, statement.change(accounts), canAsk);
    };
  }

  private int commit(Arguments arguments, Sacctmgr statement, ChangePlan edit, boolean canAsk) {
    if (arguments.has("readonly")) {
      throw new CommandException("--readonly allows no change");
    }
    edit.warnings().forEach(shell::warn);
    if (edit.isEmpty()) {
      shell.out().println(statement.nothing());
      return edit.missed() ? CommandException.FAILED : 0;
    }
    AccountsClient accounts = shell.client().accounts();
    boolean asks = !arguments.has("immediate");
    if (asks) {
      if (!canAsk) {
        throw new CommandException("a script cannot be asked to confirm; run it with -i");
      }
      accounts.check(edit.changes());
      edit.lines().forEach(shell.out()::println);
      if (!prompter.ask("Make these changes? (N/y): ").orElse("").strip().matches("(?i)y|yes")) {
        shell.out().println(" Changes discarded; -i makes them without asking");
        return CommandException.FAILED;
      }
    }
    accounts.change(edit.changes());
    UnknownUsers.warn(shell, edit.changes());
    AllotClient client = shell.client();
    edit.addedQos().forEach(qos -> client.create("/v1/qos", qos));
    edit.changedQos()
        .forEach(qos -> client.update(AllotClient.path("/v1/qos", qos.getName()), qos, QOS_FIELDS));
    edit.deletedQos().forEach(name -> client.delete(AllotClient.path("/v1/qos", name)));
    if (!asks && !arguments.has("quiet")) {
      edit.lines().forEach(shell.out()::println);
    }
    return 0;
  }

  private int dump(String file, String text) {
    TextFiles.write(file, text, shell);
    if (!file.equals("-")) {
      shell.note("wrote " + file);
    }
    return 0;
  }
}
