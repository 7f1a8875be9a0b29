package dev.allot.slurm.site.topology;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.api.v1.Topology;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads Slurm's topology.yaml. It may list several topologies, of which one is chosen. */
public final class TopologyYaml {

  /** How a line that names a topology begins. */
  public static final String SIGN = "(-\\h++)?topology\\h*+:";

  private static final Pattern SIGNED = Pattern.compile("(?m)^\\h*+" + SIGN);

  private final String fileName;

  /** Where each switch or block was defined. */
  private final List<Node> places = new ArrayList<>();

  private TopologyYaml(String fileName) {
    this.fileName = Printable.line(fileName);
  }

  public static boolean isIn(String text) {
    return SIGNED.matcher(text).find();
  }

  /** Takes the cluster's default, or else the file's only one. A warning names the others. */
  public static TopologyConf.Read read(String text, String fileName) {
    return new TopologyYaml(fileName).read(text);
  }

  private TopologyConf.Read read(String text) {
    List<Map<String, Node>> all =
        items(compose(text)).stream()
            .map(
                node ->
                    keys(
                        node,
                        "topology",
                        "cluster_default",
                        "tree",
                        "block",
                        "flat",
                        "ring",
                        "torus3d"))
            .toList();
    Optional<Map<String, Node>> chosen =
        all.stream()
            .filter(
                one ->
                    all.size() == 1 || text(one.get("cluster_default")).matches("(?i)true|yes|on"))
            .findFirst();
    List<String> others =
        all.stream()
            .filter(one -> chosen.filter(one::equals).isEmpty())
            .map(one -> text(one.get("topology")))
            .toList();
    return new TopologyConf.Read(
        chosen.map(this::topology).orElse(Topology.getDefaultInstance()),
        others.isEmpty()
            ? List.of()
            : List.of(
                fileName
                    + ": a cluster has one topology, so these are left out: "
                    + Printable.line(String.join(", ", others))));
  }

  private @Nullable Node compose(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(TopologyConf.MAX_LENGTH);
    try {
      return new Yaml(options).compose(new StringReader(text));
    } catch (MarkedYAMLException e) {
      throw new SyntaxException(
          "%s:%d: this is not YAML: %s"
              .formatted(
                  fileName, e.getProblemMark().getLine() + 1, Printable.line(e.getProblem())));
    } catch (YAMLException e) {
      throw new SyntaxException(
          fileName + ": this is not YAML: " + Printable.line(String.valueOf(e.getMessage())));
    }
  }

  private Topology topology(Map<String, Node> entry) {
    List<String> kinds =
        entry.keySet().stream().filter(key -> !key.matches("topology|cluster_default")).toList();
    if (kinds.size() != 1 || !kinds.getFirst().matches("tree|block|flat")) {
      throw new SyntaxException(
          "%s: the topology %s must be one of tree, block and flat; describe any other in a Topology"
              .formatted(fileName, quote(text(entry.get("topology")))));
    }
    Topology.Builder topology = Topology.newBuilder();
    Node tree = entry.get("tree");
    if (tree != null) {
      for (Node node : items(keys(tree, "switches").get("switches"))) {
        Map<String, Node> one = keys(node, "switch", "children", "nodes");
        places.add(node);
        topology
            .getTreeBuilder()
            .addSwitchesBuilder()
            .setName(text(one.get("switch")))
            .setSwitches(names(one.get("children")))
            .setNodes(names(one.get("nodes")));
      }
    }
    Node block = entry.get("block");
    if (block != null) {
      addBlocks(keys(block, "block_sizes", "blocks"), topology);
    }
    return TopologyChecks.checked(
        topology.build(), at -> at < 0 ? fileName + ": " : place(places.get(at)));
  }

  private void addBlocks(Map<String, Node> block, Topology.Builder topology) {
    for (Node size : items(block.get("block_sizes"))) {
      if (!text(size).matches("\\d{1,9}")) {
        throw new SyntaxException(place(size) + quote(text(size)) + " is not a number of nodes");
      }
      topology.getBlocksBuilder().addSizes(Integer.parseInt(text(size)));
    }
    for (Node node : items(block.get("blocks"))) {
      Map<String, Node> one = keys(node, "block", "nodes");
      places.add(node);
      topology
          .getBlocksBuilder()
          .addBlocksBuilder()
          .setName(text(one.get("block")))
          .setNodes(names(one.get("nodes")));
    }
  }

  private Map<String, Node> keys(Node node, String... known) {
    String advice = "; write any of " + String.join(", ", known) + ", each once and with a colon";
    if (!(node instanceof MappingNode mapping)) {
      throw new SyntaxException(place(node) + "keys are missing" + advice);
    }
    Map<String, Node> values = new LinkedHashMap<>();
    for (NodeTuple pair : mapping.getValue()) {
      String key = text(pair.getKeyNode());
      if (!Set.of(known).contains(key) || values.put(key, pair.getValueNode()) != null) {
        throw new SyntaxException(place(pair.getKeyNode()) + "cannot take " + quote(key) + advice);
      }
    }
    return values;
  }

  private List<Node> items(@Nullable Node node) {
    return switch (node) {
      case null -> List.of();
      case SequenceNode sequence -> sequence.getValue();
      default ->
          throw new SyntaxException(place(node) + "a list is needed; begin each item with a dash");
    };
  }

  /** A host list, which may also be written as a list. */
  private String names(@Nullable Node node) {
    return node instanceof SequenceNode list
        ? list.getValue().stream().map(this::text).collect(Collectors.joining(","))
        : text(node);
  }

  /** As written, so that a name such as 010 is no number. */
  private String text(@Nullable Node node) {
    return switch (node) {
      case null -> "";
      case ScalarNode scalar -> scalar.getValue();
      default ->
          throw new SyntaxException(place(node) + "a single value is needed; put it in quotes");
    };
  }

  private String place(Node node) {
    return fileName + ":" + (node.getStartMark().getLine() + 1) + ": ";
  }
}
