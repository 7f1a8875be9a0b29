package dev.allot.slurm.commands.sacctmgr;

import dev.allot.slurm.SyntaxException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Decides which cluster an import is for, since one sacctmgr script may set up several. */
final class ImportedCluster {
  /** As slurm.conf and the dump have it, in lower case. */
  private final Set<String> names = new HashSet<>();

  /** The lists of clusters that scripts have named while no file said which is meant. */
  private final Set<Set<String>> assumed = new HashSet<>();

  private String dumped = "";

  ImportedCluster(String configured) {
    if (!configured.isEmpty()) {
      names.add(configured.toLowerCase(Locale.ROOT));
    }
  }

  void dumped(String name, String file) {
    if (name.isEmpty()) {
      return;
    }
    if (!dumped.isEmpty() && !dumped.equals(name)) {
      throw new SyntaxException(
          file + " is the dump of a second cluster; import each into its own Allot");
    }
    dumped = name;
    names.add(name);
  }

  /** A line that names no cluster is for all. */
  boolean isAmong(List<String> clusters) {
    if (clusters.isEmpty()) {
      return true;
    }
    if (names.isEmpty()) {
      assumed.add(Set.copyOf(clusters));
    }
    return names.isEmpty() || !Collections.disjoint(names, clusters);
  }

  void requireOne(String file) {
    if (assumed.size() > 1) {
      throw new SyntaxException(
          file
              + " has lines for different clusters; import it with the slurm.conf or the dump of the one that is meant");
    }
  }
}
