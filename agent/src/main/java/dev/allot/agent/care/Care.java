package dev.allot.agent.care;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a node is looked after. A program that is null is not run.
 *
 * @param scratch where jobs' scratch folders are made; null for beside their scripts
 * @param boot differs after each restart of the machine
 */
public record Care(
    @Nullable Path prolog,
    @Nullable Path epilog,
    @Nullable Path healthCheck,
    @Nullable Path rebootProgram,
    @Nullable Path scratch,
    String boot,
    Periods periods) {
  public static final Care NONE = new Care(null, null, null, null, null, "", Periods.USUAL);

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
