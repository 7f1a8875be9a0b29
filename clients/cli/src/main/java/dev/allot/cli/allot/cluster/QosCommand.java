package dev.allot.cli.allot.cluster;

import dev.allot.api.v1.Limits;
import dev.allot.api.v1.ListQosResponse;
import dev.allot.api.v1.Qos;
import dev.allot.cli.allot.output.Figure;
import dev.allot.cli.allot.output.ListingFormat;
import dev.allot.cli.allot.output.SettingText;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.values.Times;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "List the qualities of service.",
    footer = {"  allot qos", "  allot qos --yaml > qos.yaml"})
public final class QosCommand extends Subcommand {
  @Mixin ListingFormat listingFormat = new ListingFormat();

  @Override
  public int run(Shell shell) {
    ListQosResponse all =
        shell.client().get(SettingKind.QOS.path(), ListQosResponse.getDefaultInstance());
    listingFormat.print(
        shell, all, SettingKind.QOS, all.getQosList(), () -> table(all.getQosList()));
    return 0;
  }

  private static String table(List<Qos> all) {
    Table table =
        new Table()
            .add(
                "QOS",
                "DEFAULT",
                "PRIORITY",
                "TIER",
                "PREEMPTION",
                "USAGE FACTOR",
                "MAX TIME",
                "PER JOB",
                "PER USER",
                "PER ACCOUNT",
                "OPEN TO");
    for (Qos qos : all) {
      table.add(
          qos.getName(),
          qos.getIsDefault() ? "yes" : "no",
          qos.getRank().getPriority(),
          qos.getRank().getTier(),
          SettingText.preemption(qos.getRank()),
          Figure.of(qos.hasUsageFactor() ? qos.getUsageFactor() : 1),
          qos.hasMaxTime() ? Times.compact(qos.getMaxTime().getSeconds()) : "unlimited",
          limits(qos.getPerJob()),
          limits(qos.getPerUser()),
          limits(qos.getPerAccount()),
          SettingText.access(qos.getAccess(), "all"));
    }
    return table.render();
  }

  private static Figure limits(Limits limits) {
    return Figure.text(SettingText.limits(limits));
  }
}
