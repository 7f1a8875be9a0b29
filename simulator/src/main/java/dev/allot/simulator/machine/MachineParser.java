package dev.allot.simulator.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.engine.cluster.topology.Topology;
import dev.allot.mapping.TopologyMessages;
import dev.allot.simulator.workload.ReplayException;
import dev.allot.slurm.Printable;
import dev.allot.slurm.site.topology.TopologyConf;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Builds a machine from the value of {@code --topology}. */
public final class MachineParser {
  private static final int MAX_NODES = 1_000_000;
  private static final Pattern SHAPE =
      Pattern.compile("(?i)(tree|torus|mesh):(\\d{1,7}(?:x\\d{1,7}){1,15})(:rows)?");

  private MachineParser() {}

  /**
   * A network whose nodes have an equal part of the processors, rounded up.
   *
   * @param warnings takes what in a file has no effect
   */
  public static Machine of(String given, int processors, Consumer<String> warnings) {
    Matcher shape = SHAPE.matcher(given);
    return of(shape.matches() ? shaped(shape) : read(given, warnings), given, processors);
  }

  /** The same for the nodes of a topology, which messages call by the given name. */
  public static Machine of(Topology topology, String given, int processors) {
    List<String> names =
        switch (topology) {
          case Topology.Grid grid -> grid.nodes();
          case Topology.Tree tree ->
              tree.switches().stream().flatMap(one -> one.nodes().stream()).distinct().toList();
          case Topology.Blocks blocks -> blocks.blocks().stream().flatMap(List::stream).toList();
          case Topology.Flat _ ->
              throw new ReplayException(Printable.line(given) + " names no nodes.");
        };
    return new Machine.Network(
        topology, Printable.line(given), names, Math.ceilDiv(processors, names.size()));
  }

  private static Topology shaped(Matcher shape) {
    String kind = shape.group(1).toLowerCase(Locale.ROOT);
    List<Integer> sizes =
        Pattern.compile("[xX]").splitAsStream(shape.group(2)).map(Integer::valueOf).toList();
    double count = sizes.stream().mapToDouble(size -> size).reduce(1, (one, other) -> one * other);
    if (count < 1 || count > MAX_NODES) {
      throw new ReplayException("--topology must have from 1 to " + MAX_NODES + " nodes.");
    }
    if (kind.equals("tree") ? shape.group(3) != null : sizes.size() > 3) {
      throw new ReplayException(
          "--topology: a torus or mesh has two or three axes, and only they have :rows.");
    }
    List<String> names = IntStream.range(0, (int) count).mapToObj(i -> "n" + i).toList();
    return kind.equals("tree")
        ? tree(sizes, names)
        : new Topology.Grid(sizes, kind.equals("torus"), names, shape.group(3) == null);
  }

  /** The sizes run from the top switch's children down to a leaf's nodes. */
  private static Topology tree(List<Integer> sizes, List<String> nodes) {
    List<Topology.Switch> switches = new ArrayList<>();
    List<String> below = nodes;
    for (int size : sizes.reversed()) {
      boolean leaves = switches.isEmpty();
      List<String> level = new ArrayList<>();
      for (int first = 0; first < below.size(); first += size) {
        List<String> group = below.subList(first, first + size);
        switches.add(
            new Topology.Switch(
                "s" + switches.size(), leaves ? group : List.of(), leaves ? List.of() : group));
        level.add(switches.getLast().name());
      }
      below = level;
    }
    return new Topology.Tree(switches);
  }

  private static Topology read(String file, Consumer<String> warnings) {
    String text;
    try (InputStream bytes = Files.newInputStream(Path.of(file))) {
      text = new String(bytes.readNBytes(TopologyConf.MAX_LENGTH + 1), UTF_8);
    } catch (IOException _) {
      throw new ReplayException(
          "--topology %s is neither a topology.conf that can be read nor a shape such as tree:8x16 or torus:8x8x4."
              .formatted(Printable.line(file)));
    }
    TopologyConf.Read read = TopologyConf.read(text, file);
    read.warnings().forEach(warnings);
    return TopologyMessages.topology(read.topology());
  }
}
