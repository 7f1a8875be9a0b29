package dev.allot.cli.allot.cluster;

import com.google.protobuf.MapEntry;
import com.google.protobuf.Message;
import dev.allot.api.v1.Policy;
import dev.allot.cli.allot.output.ListingFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.TimeSpans;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Show the priority weights, backfill, licences and submission rules.",
    footer = {"  allot policy", "  allot policy --yaml > policy.yaml"})
public final class PolicyCommand extends Subcommand {
  @Mixin ListingFormat listingFormat = new ListingFormat();

  @Override
  public int run(Shell shell) {
    Policy policy = shell.client().get(SettingKind.POLICY.path(), Policy.getDefaultInstance());
    listingFormat.print(shell, policy, SettingKind.POLICY, List.of(policy), () -> facts(policy));
    return 0;
  }

  private static String facts(Policy policy) {
    Table table =
        new Table()
            .fact("Starts", policy.getPaused() ? "paused" : "allowed")
            .fact("Weights", inline(policy.getWeights()))
            .fact("Backfill", inline(policy.getBackfill()))
            .fact("Licences", Licences.format(policy.getLicencesMap()));
    policy.getRulesList().forEach(rule -> table.add("Rule", inline(rule)));
    return table.render();
  }

  private static String inline(Message message) {
    return message.getAllFields().entrySet().stream()
        .map(
            field ->
                field.getKey().getJsonName()
                    + "="
                    + switch (field.getValue()) {
                      case com.google.protobuf.Duration length ->
                          TimeSpans.compact(length.getSeconds());
                      case Message part -> "(" + inline(part) + ")";
                      case List<?> pairs when field.getKey().isMapField() ->
                          pairs.stream()
                              .map(pair -> (MapEntry<?, ?>) pair)
                              .map(pair -> pair.getKey() + "=" + pair.getValue())
                              .sorted()
                              .collect(Collectors.joining(", ", "(", ")"));
                      case Object value -> value.toString();
                    })
        .collect(Collectors.joining(" "));
  }
}
