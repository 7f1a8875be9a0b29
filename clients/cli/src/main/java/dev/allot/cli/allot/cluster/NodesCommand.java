package dev.allot.cli.allot.cluster;

import com.google.protobuf.FieldMask;
import dev.allot.api.v1.Enforcement;
import dev.allot.api.v1.ListNodesResponse;
import dev.allot.api.v1.MemorySystem;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Topology;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ListingFormat;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.parsing.ChangedFields;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.NodesClient;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.scontrol.ClusterDescriptions;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Memory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List or calibrate the nodes, or take them in and out of service.",
    subcommands = {
      NodesCommand.UpdateNodes.class,
      NodesCommand.DrainNodes.class,
      NodesCommand.ResumeNodes.class,
      NodesCommand.RebootNodes.class,
      NodesCommand.FenceNodes.class,
      NodesCommand.DeleteNodes.class,
      NodeEventsCommand.class,
      NodeCertificateCommands.MakeJoinToken.class,
      NodeCertificateCommands.Revoke.class
    },
    footer = {
      "To measure a node's memory bandwidth, run there: allot node calibrate",
      "  allot nodes",
      "  allot nodes drain 'n[1-4]' --reason 'new fans'"
    })
public final class NodesCommand extends Subcommand {
  @Mixin ListingFormat listingFormat = new ListingFormat();

  @Override
  public int run(Shell shell) {
    List<Node> nodes =
        shell.client().nodes().list().stream()
            .sorted(Comparator.comparing(Node::getName, HostList.ORDER))
            .toList();
    listingFormat.print(
        shell,
        ListNodesResponse.newBuilder().addAllNodes(nodes).build(),
        SettingKind.NODE,
        nodes,
        () -> table(nodes));
    return 0;
  }

  private static String table(List<Node> nodes) {
    return new ListTable<>(nodes)
        .column("NODE", Node::getName)
        .column("STATE", NodesCommand::state)
        .column("CPUS USED", node -> used(node, Quantities::getCpus))
        .column("MEMORY USED", node -> used(node, amounts -> Memory.format(amounts.getMemoryMib())))
        .column(
            "GPUS USED",
            node -> node.getCapacity().getGpus() == 0 ? "-" : used(node, Quantities::getGpus))
        .column("PARTITIONS", node -> Cell.text(String.join(",", node.getPartitionsList())))
        .column("WEIGHT", Node::getWeight)
        .column("FEATURES", node -> Cell.text(String.join(",", node.getFeaturesList())))
        .column("ENFORCEMENT", NodesCommand::enforcement)
        .column("REASON", Node::getReason)
        .render();
  }

  private static String used(Node node, Function<Quantities, Object> amount) {
    return amount.apply(node.getAllocated()) + "/" + amount.apply(node.getCapacity());
  }

  private static String enforcement(Node node) {
    if (node.getEnforcement() == Enforcement.ENFORCEMENT_UNSPECIFIED) {
      return "-";
    }
    MemorySystem memory = node.getMemorySystem();
    String cache = memory.getCacheEnforced() ? ", cache" : ", cache not enforced";
    return node.getEnforcement().name().replace("ENFORCEMENT_", "").toLowerCase(Locale.ROOT)
        + (memory.getBandwidthMb() > 0 || memory.getCacheWays() > 0 ? cache : "");
  }

  private static String state(Node node) {
    return node.getState().name().replace("NODE_STATE_", "");
  }

  /** Acts on the nodes of some host lists. */
  abstract static class OnNodes extends Subcommand {
    @Parameters(
        paramLabel = "NODES",
        arity = "0..*",
        description = "Names, or host lists such as n[1-4].")
    List<String> lists = new ArrayList<>();

    @Option(
        names = {"--switch", "--rack"},
        split = ",",
        paramLabel = "NAME",
        description = "All nodes under this switch, or in this block, of the topology.")
    List<String> switches = new ArrayList<>();

    List<String> names(Shell shell) {
      Topology topology =
          switches.isEmpty()
              ? Topology.getDefaultInstance()
              : shell.client().get(SettingKind.TOPOLOGY.path(), Topology.getDefaultInstance());
      List<String> names =
          Stream.concat(
                  lists.stream().flatMap(list -> HostList.expand(list).stream()),
                  switches.stream()
                      .flatMap(name -> ClusterDescriptions.nodesUnder(topology, name).stream()))
              .distinct()
              .toList();
      if (names.isEmpty()) {
        throw new SyntaxException("the list of nodes is empty; name at least one");
      }
      return names;
    }
  }

  /** Changes each node and prints the state that it leaves. */
  abstract static class ChangeNodes extends OnNodes {
    @Mixin OutputFormat output = new OutputFormat();

    abstract Node act(NodesClient client, String name);

    @Override
    public final int run(Shell shell) {
      NodesClient client = shell.client().nodes();
      return forEach(
          shell,
          names(shell),
          name -> {
            Node node = act(client, name);
            output.print(
                shell, node, () -> Printable.line("Node " + node.getName() + " is " + state(node)));
          });
    }
  }

  @Command(
      name = "update",
      description = "Set the features or the weight of nodes.",
      footer = "  allot nodes update 'n[1-4]' --features intel,ib --weight 10")
  static final class UpdateNodes extends ChangeNodes {
    @Option(
        names = "--features",
        paramLabel = "NAMES",
        description = "All of its features, with commas; empty for none.")
    @Nullable String features;

    @Option(
        names = "--weight",
        paramLabel = "N",
        description = "Nodes of a lower weight are used first.")
    @Nullable Integer weight;

    @Override
    Node act(NodesClient client, String name) {
      Node.Builder node = Node.newBuilder().setName(name);
      FieldMask mask =
          new ChangedFields()
              .text(
                  "features",
                  features,
                  list -> node.addAllFeatures(List.of(list.strip().split("\\s*,\\s*", -1))))
              .set("weight", weight, node::setWeight)
              .mask();
      return client.update(node.build(), mask.getPathsList());
    }
  }

  @Command(
      name = "drain",
      description = "Start no more jobs on nodes; those that run go on.",
      footer = "  allot nodes drain n1 --reason 'bad fan'")
  static final class DrainNodes extends ChangeNodes {
    @Option(
        names = {"-r", "--reason"},
        required = true,
        paramLabel = "TEXT",
        description = "Why, for all to see.")
    String reason = "";

    @Override
    Node act(NodesClient client, String name) {
      return client.drain(name, reason);
    }
  }

  @Command(
      name = "resume",
      description = "Put drained nodes back in service.",
      footer = "  allot nodes resume 'n[1-4]'")
  static final class ResumeNodes extends ChangeNodes {
    @Override
    Node act(NodesClient client, String name) {
      return client.resume(name);
    }
  }

  @Command(
      name = "reboot",
      description = "Drain nodes, restart each once it is idle, and put it back in service.",
      footer = "  allot nodes reboot 'n[1-4]' --reason 'new kernel'")
  static final class RebootNodes extends ChangeNodes {
    @Option(
        names = {"-r", "--reason"},
        paramLabel = "TEXT",
        description = "Why, for all to see.")
    String reason = "maintenance";

    @Override
    Node act(NodesClient client, String name) {
      return client.reboot(name, reason);
    }
  }

  @Command(
      name = "fence",
      description = "State that silent nodes are dead, so that their jobs are requeued.",
      footer = "  allot nodes fence n1 --reason 'powered off'")
  static final class FenceNodes extends ChangeNodes {
    @Option(
        names = {"-r", "--reason"},
        required = true,
        paramLabel = "TEXT",
        description = "How you know.")
    String reason = "";

    @Override
    Node act(NodesClient client, String name) {
      return client.fence(name, reason);
    }
  }

  @Command(
      name = "delete",
      description = "Forget nodes that have no jobs and no agent.",
      footer = "  allot nodes delete n1")
  static final class DeleteNodes extends OnNodes {
    @Override
    public int run(Shell shell) {
      NodesClient client = shell.client().nodes();
      return forEach(
          shell,
          names(shell),
          name -> {
            client.delete(name);
            shell.out().println(Printable.line("Deleted node " + name));
          });
    }
  }
}
