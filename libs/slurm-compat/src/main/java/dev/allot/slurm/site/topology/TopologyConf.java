package dev.allot.slurm.site.topology;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.api.v1.Block;
import dev.allot.api.v1.Switch;
import dev.allot.api.v1.Topology;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.Counts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Slurm's topology.conf, which describes either a tree of switches or blocks. */
public final class TopologyConf {
  /** In characters. */
  public static final int MAX_LENGTH = 16 << 20;

  private static final Pattern PAIR =
      Pattern.compile("\\h*+(\\w++)\\h*+=\\h*+(?:\"([^\"]*+)\"|([^\\h\"=]*+))(?:\\h++|$)");

  /** A checked topology, and what in the file has no effect. */
  public record Read(Topology topology, List<String> warnings) {}

  private final String fileName;
  private final Topology.Builder topology = Topology.newBuilder();
  private final List<String> warnings = new ArrayList<>();

  /** Where each switch or block was defined. */
  private final List<Integer> lines = new ArrayList<>();

  private int sizesLine;

  private TopologyConf(String fileName) {
    this.fileName = Printable.line(fileName);
  }

  public static Read read(String text, String fileName) {
    return new TopologyConf(fileName).read(text);
  }

  private Read read(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new SyntaxException(fileName + " is larger than 16 MiB; fold its names into ranges");
    }
    StringBuilder joined = new StringBuilder();
    int number = 0;
    int first = 1;
    for (String raw : text.replace("\ufeff", "").lines().toList()) {
      number++;
      int comment = raw.indexOf('#');
      String line = (comment < 0 ? raw : raw.substring(0, comment)).stripTrailing();
      // A list may go on after its comma on an indented line.
      boolean inList = !joined.isEmpty() && joined.charAt(joined.length() - 1) == ',';
      joined.append(inList ? line.stripLeading() : line);
      if (line.endsWith("\\")) {
        joined.setLength(joined.length() - 1);
      } else {
        statement(joined.toString(), first);
        joined.setLength(0);
        first = number + 1;
      }
    }
    statement(joined.toString(), first);
    if (topology.getKindCase() == Topology.KindCase.KIND_NOT_SET) {
      warnings.add(fileName + " defines no switch or block, so all nodes are equally close");
    }
    return new Read(
        TopologyChecks.checked(topology.build(), at -> place(at < 0 ? sizesLine : lines.get(at))),
        List.copyOf(warnings));
  }

  private void statement(String text, int line) {
    if (text.isBlank()) {
      return;
    }
    Map<String, String> pairs = pairs(text, line);
    String switchName = pairs.remove("switchname");
    if (switchName != null) {
      if (topology.hasBlocks()) {
        throw mixed(line);
      }
      topology
          .getTreeBuilder()
          .addSwitches(
              Switch.newBuilder()
                  .setName(switchName)
                  .setNodes(take(pairs, "nodes"))
                  .setSwitches(take(pairs, "switches")));
      lines.add(line);
      if (pairs.remove("linkspeed") != null && warnings.isEmpty()) {
        warnings.add(place(line) + "LinkSpeed has no effect, here or on any later line");
      }
    } else if (pairs.containsKey("blockname") || pairs.containsKey("blocksizes")) {
      block(pairs, line);
    } else {
      throw new SyntaxException(
          place(line) + quote(text.strip()) + " needs SwitchName=, BlockName= or BlockSizes=");
    }
    if (!pairs.isEmpty()) {
      throw new SyntaxException(
          place(line)
              + "unknown key "
              + quote(pairs.keySet().iterator().next())
              + "; a switch takes Nodes= or Switches=, and a block takes Nodes=");
    }
  }

  private void block(Map<String, String> pairs, int line) {
    if (topology.hasTree()) {
      throw mixed(line);
    }
    if (pairs.containsKey("blockname")) {
      topology
          .getBlocksBuilder()
          .addBlocks(
              Block.newBuilder().setName(take(pairs, "blockname")).setNodes(take(pairs, "nodes")));
      lines.add(line);
      return;
    }
    if (sizesLine > 0) {
      throw new SyntaxException(
          place(line) + "BlockSizes is already set on line " + sizesLine + "; keep one");
    }
    sizesLine = line;
    try {
      for (String size : take(pairs, "blocksizes").split(",", -1)) {
        topology.getBlocksBuilder().addSizes(Counts.parse(size.strip(), 1));
      }
    } catch (SyntaxException e) {
      throw new SyntaxException(place(line) + "BlockSizes: " + e.getMessage());
    }
  }

  private Map<String, String> pairs(String text, int line) {
    Map<String, String> pairs = new LinkedHashMap<>();
    Matcher match = PAIR.matcher(text);
    for (int at = 0; at < text.length(); at = match.end()) {
      if (!match.region(at, text.length()).lookingAt()) {
        throw new SyntaxException(
            place(line)
                + "cannot read "
                + quote(text.substring(at).strip())
                + "; write Key=value, with no spaces in the value");
      }
      String value = match.group(2) == null ? match.group(3) : match.group(2);
      if (pairs.put(match.group(1).toLowerCase(Locale.ROOT), value) != null) {
        throw new SyntaxException(
            place(line) + quote(match.group(1)) + " is given twice; keep one");
      }
    }
    return pairs;
  }

  private static String take(Map<String, String> pairs, String key) {
    return Objects.requireNonNullElse(pairs.remove(key), "");
  }

  private SyntaxException mixed(int line) {
    return new SyntaxException(place(line) + "switches and blocks cannot be mixed; keep one kind");
  }

  private String place(int line) {
    return fileName + (line > 0 ? ":" + line : "") + ": ";
  }
}
