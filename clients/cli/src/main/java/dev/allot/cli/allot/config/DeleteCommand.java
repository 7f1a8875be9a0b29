package dev.allot.cli.allot.config;

import dev.allot.api.v1.Policy;
import dev.allot.api.v1.SubmissionRule;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Remove partitions, QOS, reservations, rules, nodes, accounts, awards or users' records that no job uses.",
    footer = "  allot delete reservation course")
public final class DeleteCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "KIND",
      description = "partition, qos, reservation, rule, node, account, award or user.")
  String word = "";

  @Parameters(index = "1..*", arity = "1..*", paramLabel = "NAME", description = "Their names.")
  List<String> names = new ArrayList<>();

  @Override
  public int run(Shell shell) {
    if (word.equalsIgnoreCase("rule")) {
      return forEach(shell, names, name -> deleteRule(shell, name));
    }
    SettingKind kind = SettingKind.named(word);
    if (kind == SettingKind.RECENT_USAGE) {
      throw new SyntaxException("usage is not deleted; apply a RecentUsage with cpu: 0 and gpu: 0");
    }
    if (!kind.hasNames()) {
      throw new SyntaxException(
          "the cluster always has a "
              + kind.word()
              + "; to reset it, apply a document with only its kind, with --replace");
    }
    AllotClient client = shell.client();
    return forEach(
        shell,
        kind == SettingKind.NODE ? HostList.expand(String.join(",", names)) : names,
        name -> {
          client.delete(AllotClient.path(kind.path(), name));
          shell.out().println(Printable.line("Deleted " + kind.word() + " " + name));
        });
  }

  private static void deleteRule(Shell shell, String name) {
    List<SubmissionRule> rules =
        shell.client().get(SettingKind.POLICY.path(), Policy.getDefaultInstance()).getRulesList();
    Policy rest =
        Policy.newBuilder()
            .addAllRules(rules.stream().filter(rule -> !rule.getName().equals(name)).toList())
            .build();
    if (rest.getRulesCount() == rules.size()) {
      throw new CommandException(
          "there is no rule " + SyntaxException.quote(name) + "; see allot policy");
    }
    shell.client().update(SettingKind.POLICY.path(), rest, List.of("rules"));
    shell.out().println(Printable.line("Deleted rule " + name));
  }
}
