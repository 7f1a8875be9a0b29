package dev.allot.slurm.values;

import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Placement;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts Slurm's OverSubscribe to and from a partition's placement and jobs for each CPU. */
public final class PartitionSharing {
  private static final Pattern FORCE = Pattern.compile("(?i)force(?::([1-9]\\d{0,4}))?");

  /** What FORCE means without a count. */
  private static final int USUAL_JOBS = 4;

  private PartitionSharing() {}

  public static void set(Partition.Builder partition, String text) {
    Matcher force = FORCE.matcher(text);
    if (force.matches()) {
      int jobs = force.group(1) == null ? USUAL_JOBS : Integer.parseInt(force.group(1));
      partition.setJobsPerCpu(jobs > 1 ? jobs : 0);
    } else if (text.equalsIgnoreCase("exclusive")) {
      partition.setPlacement(Placement.PLACEMENT_COMPACT_EXCLUSIVE);
    } else if (!text.equalsIgnoreCase("no")) {
      throw new SyntaxException(
          "Invalid input: OverSubscribe="
              + Printable.line(text)
              + "; use NO, EXCLUSIVE or FORCE:COUNT");
    }
  }

  public static String text(Partition partition) {
    if (partition.getPlacement() == Placement.PLACEMENT_COMPACT_EXCLUSIVE) {
      return "EXCLUSIVE";
    }
    return partition.getJobsPerCpu() > 1 ? "FORCE:" + partition.getJobsPerCpu() : "NO";
  }
}
