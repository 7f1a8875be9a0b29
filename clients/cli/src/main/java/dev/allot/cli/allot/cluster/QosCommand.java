package dev.allot.cli.allot.cluster;

import dev.allot.api.v1.Limits;
import dev.allot.api.v1.ListQosResponse;
import dev.allot.api.v1.Qos;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ListingFormat;
import dev.allot.cli.allot.output.SettingText;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.values.TimeSpans;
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
    return new ListTable<>(all)
        .column("QOS", Qos::getName)
        .column("DEFAULT", qos -> qos.getIsDefault() ? "yes" : "no")
        .column("PRIORITY", qos -> qos.getRank().getPriority())
        .column("TIER", qos -> qos.getRank().getTier())
        .column("PREEMPTION", qos -> SettingText.preemption(qos.getRank()))
        .column("PREEMPTS", qos -> Cell.text(String.join(",", qos.getPreemptsList())))
        .column("USAGE FACTOR", qos -> Cell.of(qos.hasUsageFactor() ? qos.getUsageFactor() : 1))
        .column(
            "MAX TIME",
            qos ->
                qos.hasMaxTime() ? TimeSpans.compact(qos.getMaxTime().getSeconds()) : "unlimited")
        .column("PER JOB", qos -> limits(qos.getPerJob()))
        .column("PER USER", qos -> limits(qos.getPerUser()))
        .column("PER ACCOUNT", qos -> limits(qos.getPerAccount()))
        .column(
            "OTHER LIMITS",
            qos ->
                Cell.text(
                    String.join(
                        "; ", SettingText.limitsOf(qos, "per_job", "per_user", "per_account"))))
        .column("OPEN TO", qos -> SettingText.access(qos.getAccess(), "all"))
        .render();
  }

  private static Cell limits(Limits limits) {
    return Cell.text(SettingText.limits(limits));
  }
}
