package dev.allot.cli.allot.cluster;

import dev.allot.api.v1.ListNodeEventsRequest;
import dev.allot.api.v1.ListNodeEventsResponse;
import dev.allot.api.v1.NodeEvent;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.values.DateTimes;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "events",
    description = "List when nodes were out of service, and why.",
    footer = "  allot nodes events 'n[1-4]' --since 2030-01-01")
final class NodeEventsCommand extends Subcommand {
  @Parameters(
      paramLabel = "NODES",
      arity = "0..1",
      description = "A host list; all nodes by default.")
  String nodes = "";

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Leave out those that ended before this.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Leave out those that began after this.")
  @Nullable String until;

  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    ListNodeEventsRequest.Builder request = ListNodeEventsRequest.newBuilder().setNodes(nodes);
    time(shell, since).ifPresent(request::setSince);
    time(shell, until).ifPresent(request::setUntil);
    List<NodeEvent> events = shell.client().accounts().events(request.build());
    ZoneId zone = shell.now().getZone();
    reportFormat.print(
        shell,
        ListNodeEventsResponse.newBuilder().addAllEvents(events).build(),
        new ListTable<>(events.reversed())
            .column("NODE", NodeEvent::getNode)
            .column("STATE", NodeEvent::getState)
            .column("START", event -> DateTimes.format(event.getStartTime(), zone))
            .column(
                "END",
                event ->
                    Cell.text(event.hasEndTime() ? DateTimes.format(event.getEndTime(), zone) : ""))
            .column("BY", event -> Cell.text(event.getUser()))
            .column("REASON", NodeEvent::getReason));
    return 0;
  }
}
