package dev.allot.slurm.values;

import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The value of --distribution: the order in which tasks go to nodes, and within a node to sockets.
 *
 * @param planeSize how many tasks a node takes in one turn; 0 unless the order is by planes
 * @param pack whether nodes are filled one by one, instead of evenly
 */
public record Distribution(Order nodes, int planeSize, Order sockets, Order cores, boolean pack) {
  public static final Distribution UNSET =
      new Distribution(Order.UNSET, 0, Order.UNSET, Order.UNSET, false);

  private static final Pattern FORM =
      Pattern.compile(
          "(?:(block|cyclic|arbitrary|hostfile|\\*|plane(?:=(\\d{1,9}))?)(?::(block|f?cyclic|\\*))?(?::(block|f?cyclic|\\*))?)?(?:(?:^|,)((?:no)?pack))?");

  /** How tasks are dealt at one level. */
  public enum Order {
    UNSET,
    BLOCK,
    CYCLIC,
    FCYCLIC,
    PLANE,
    ARBITRARY
  }

  /** A plane with no size has that of SLURM_DIST_PLANESIZE, which may be empty. */
  public static Distribution parse(String text, String usualPlaneSize) {
    Matcher parts = FORM.matcher(text.toLowerCase(Locale.ROOT));
    if (text.isEmpty() || !parts.matches()) {
      throw new SyntaxException(
          "cannot read "
              + SyntaxException.quote(text)
              + "; write block, cyclic, plane=N, arbitrary or block:cyclic");
    }
    Order nodes = order(parts.group(1));
    String size = Objects.requireNonNullElse(parts.group(2), usualPlaneSize);
    if (nodes == Order.PLANE && size.isEmpty()) {
      throw new SyntaxException("a plane needs its size; write it like plane=2");
    }
    return new Distribution(
        nodes,
        nodes == Order.PLANE ? Counts.parse(size, 1) : 0,
        order(parts.group(3)),
        order(parts.group(4)),
        "pack".equals(parts.group(5)));
  }

  private static Order order(@Nullable String word) {
    return switch (Objects.requireNonNullElse(word, "*").split("=", 2)[0]) {
      case "*" -> Order.UNSET;
      case "hostfile" -> Order.ARBITRARY;
      case String name -> Order.valueOf(name.toUpperCase(Locale.ROOT));
    };
  }

  public Distribution withNodes(Order order) {
    return new Distribution(order, planeSize, sockets, cores, pack);
  }

  /** As in SLURM_DISTRIBUTION. */
  public String text() {
    List<Order> levels = new ArrayList<>(List.of(nodes, sockets, cores));
    while (levels.size() > 1 && levels.getLast() == Order.UNSET) {
      levels.removeLast();
    }
    return levels.stream()
        .map(order -> order == Order.UNSET ? "*" : order.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(":"));
  }
}
