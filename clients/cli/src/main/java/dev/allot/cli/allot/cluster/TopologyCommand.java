package dev.allot.cli.allot.cluster;

import dev.allot.api.v1.Grid;
import dev.allot.api.v1.Topology;
import dev.allot.cli.allot.output.ListingFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.topology.TopologyConf;
import dev.allot.slurm.site.topology.TopologyYaml;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Show how the nodes are connected, or set it.",
    subcommands = TopologyCommand.SetTopology.class,
    footer = {"  allot topology", "  allot topology set /etc/slurm/topology.conf"})
public final class TopologyCommand extends Subcommand {
  @Mixin ListingFormat listingFormat = new ListingFormat();

  @Override
  public int run(Shell shell) {
    print(
        shell,
        listingFormat,
        shell.client().get(SettingKind.TOPOLOGY.path(), Topology.getDefaultInstance()));
    return 0;
  }

  private static void print(Shell shell, ListingFormat listingFormat, Topology topology) {
    listingFormat.print(
        shell, topology, SettingKind.TOPOLOGY, List.of(topology), () -> text(topology));
    topology.getWarningsList().forEach(shell::warn);
  }

  private static String text(Topology topology) {
    Table table = new Table();
    switch (topology.getKindCase()) {
      case TREE -> {
        table.add("SWITCH", "SWITCHES", "NODES");
        topology
            .getTree()
            .getSwitchesList()
            .forEach(
                one ->
                    table.add(
                        one.getName(),
                        one.getSwitches().isEmpty() ? "-" : one.getSwitches(),
                        one.getNodes().isEmpty() ? "-" : one.getNodes()));
      }
      case BLOCKS -> {
        table.add("BLOCK", "NODES");
        topology
            .getBlocks()
            .getBlocksList()
            .forEach(one -> table.add(one.getName(), one.getNodes()));
        return table.render()
            + "\nBlock sizes: "
            + joined(topology.getBlocks().getSizesList(), ",");
      }
      case GRID -> {
        Grid grid = topology.getGrid();
        table
            .add(grid.getWraps() ? "Torus" : "Mesh", joined(grid.getSizesList(), " x "))
            .add("Order", grid.getRowOrder() ? "rows" : "Hilbert curve")
            .add("Nodes", grid.getNodes());
      }
      case KIND_NOT_SET -> table.add("Flat: all nodes are equally close");
    }
    return table.render();
  }

  private static String joined(List<Integer> numbers, String separator) {
    return numbers.stream().map(String::valueOf).collect(Collectors.joining(separator));
  }

  @Command(
      name = "set",
      description = "Replace the topology with that of a topology.conf or topology.yaml.",
      footer = "  allot topology set topology.conf")
  static final class SetTopology extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
    String file = "";

    @Option(names = "--dry-run", description = "Only show the topology before and after.")
    boolean dryRun;

    @Mixin ListingFormat listingFormat = new ListingFormat();

    private static TopologyConf.Read read(String text, String name) {
      return TopologyYaml.isIn(text)
          ? TopologyYaml.read(text, name)
          : TopologyConf.read(text, name);
    }

    @Override
    public int run(Shell shell) {
      listingFormat.check();
      TopologyConf.Read read = read(TextFiles.settings(file, shell), TextFiles.name(file));
      // A failed export must not wipe the cluster's topology.
      if (read.topology().getKindCase() == Topology.KindCase.KIND_NOT_SET) {
        throw new SyntaxException(
            TextFiles.name(file)
                + " defines no switch or block; for a flat cluster, apply \"kind: Topology\" alone, with --replace");
      }
      read.warnings().forEach(shell::warn);
      if (dryRun && listingFormat.isTable()) {
        shell.out().println("Before:");
        print(
            shell,
            listingFormat,
            shell.client().get(SettingKind.TOPOLOGY.path(), Topology.getDefaultInstance()));
        shell.out().println("\nAfter:");
      }
      print(
          shell,
          listingFormat,
          dryRun
              ? read.topology()
              : shell.client().put(SettingKind.TOPOLOGY.path(), read.topology()));
      return 0;
    }
  }
}
