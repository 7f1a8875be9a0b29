package dev.allot.agent.care;

import dev.allot.slurm.launch.ResourceLimit;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The site's prologs, epilogs and other rules for a node. A null program is not run.
 *
 * @param scratch where jobs' scratch folders are made; null for beside their scripts
 * @param sharedTmp whether jobs use the node's /tmp and /dev/shm even in a cgroup
 * @param keptLimits those that jobs have from the node, and never from their submitter
 * @param boot differs after each restart of the machine
 */
public record CareSettings(
    List<Path> prologs,
    List<Path> epilogs,
    @Nullable Path healthCheck,
    @Nullable Path rebootProgram,
    @Nullable Path scratch,
    boolean sharedTmp,
    Set<ResourceLimit> keptLimits,
    String boot,
    Periods periods) {
  public static final CareSettings NONE =
      new CareSettings(List.of(), List.of(), null, null, null, false, Set.of(), "", Periods.USUAL);

  private static final String PATH =
      "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  /**
   * How long things may take.
   *
   * @param hook for each of the site's programs
   * @param launch from the prolog's end to the script's start
   * @param unkillable from KILL until processes that are left are given up
   */
  public record Periods(
      Duration hook, Duration launch, Duration unkillable, Duration healthInterval) {
    public static final Periods USUAL =
        new Periods(
            Duration.ofSeconds(120),
            Duration.ofSeconds(300),
            Duration.ofSeconds(60),
            Duration.ofSeconds(300));
  }

  /** The variables that each of the programs gets, as NAME=value. */
  public static List<String> variables(String node) {
    return List.of(PATH, "SLURMD_NODENAME=" + node);
  }
}
