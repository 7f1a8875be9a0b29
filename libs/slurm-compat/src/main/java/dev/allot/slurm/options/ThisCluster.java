package dev.allot.slurm.options;

import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.List;
import java.util.Optional;

/** The name by which Slurm's commands know this cluster, and what --clusters does. */
public final class ThisCluster {
  public static final String NAME = "allot";
  public static final Option OPTION =
      Option.works("M,clusters=NAME", "This cluster, the only one: allot or all")
          .from("SLURM_CLUSTERS");

  /** What options about a federation do, in their help. */
  public static final String ALONE = "This cluster (there is no other)";

  private ThisCluster() {}

  public static Optional<String> warning(Arguments arguments) {
    return warning(arguments.items("clusters"));
  }

  public static Optional<String> warning(List<String> names) {
    return other(names)
        .map(
            name ->
                "--clusters has no effect: this cluster, "
                    + NAME
                    + ", stands for "
                    + SyntaxException.quote(name));
  }

  /** Tools drop the first line of a listing when they have named a cluster. */
  public static List<String> heading(Arguments arguments) {
    return arguments.has("clusters")
        ? List.of("CLUSTER: " + Printable.line(other(arguments.items("clusters")).orElse(NAME)))
        : List.of();
  }

  private static Optional<String> other(List<String> names) {
    return names.stream()
        .filter(name -> !name.equalsIgnoreCase("all") && !name.equalsIgnoreCase(NAME))
        .findFirst();
  }
}
