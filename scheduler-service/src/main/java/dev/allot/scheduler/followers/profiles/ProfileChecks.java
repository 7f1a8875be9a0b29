package dev.allot.scheduler.followers.profiles;

import dev.allot.api.v1.CachePoint;
import dev.allot.api.v1.Profile;
import dev.allot.api.v1.ProfileScale;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.Request;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Checks profiles, and the jobs that are to measure them. */
public final class ProfileChecks {
  static final Set<Integer> SCALES = Set.of(1, 2, 4, 8);
  private static final int MAX_WAYS = 64;
  private static final double MAX_SECONDS = 3660 * 86_400.0;

  private ProfileChecks() {}

  /** Refuses a profiling run from which nothing could be learnt. */
  public static void run(String prefix, int scale, JobSpec spec, boolean isArray) {
    String field = prefix + "profileScale";
    scale(field, scale);
    program(prefix + "name", spec.name());
    Request request = spec.request();
    if (isArray || !ProfileKey.isSizedByTasks(request)) {
      throw ApiErrors.invalid(
          field,
          "a job with --array, GPUs, --mincpus or --overcommit is not profiled. Leave that out.");
    }
    if (!request.exclusive()
        || request.maxNodes() > request.nodes()
        || Math.max(1, request.nodes()) % scale != 0) {
      throw ApiErrors.invalid(
          field,
          "needs exclusive nodes, and a fixed number of them that is a multiple of the scale.");
    }
  }

  /** The profile as it is stored: with its defaults, and its scales and points in order. */
  public static Profile checked(Profile given) {
    program("profile.program", given.getProgram());
    Ranges.real("profile.tasks", given.getTasks(), 1, Integer.MAX_VALUE);
    Ranges.within("profile.cpusPerTask", given.getCpusPerTask(), Integer.MAX_VALUE);
    if (given.getScalesCount() == 0) {
      throw ApiErrors.invalid("profile.scales", "is empty. Give at least one scale.");
    }
    SortedMap<Integer, ProfileScale> scales = new TreeMap<>();
    for (ProfileScale scale : given.getScalesList()) {
      String at = "profile.scales[" + scales.size() + "].";
      scale(at + "scale", scale.getScale());
      if (scale.getNodes() < 1 || scale.getNodes() > given.getTasks()) {
        throw ApiErrors.invalid(
            at + "nodes",
            "is %d. Give 1 to %,d, as each node needs a task."
                .formatted(scale.getNodes(), given.getTasks()));
      }
      if (scale.getNodes() % scale.getScale() != 0
          || compactNodes(scale) != compactNodes(given.getScales(0))) {
        throw ApiErrors.invalid(
            at + "nodes",
            "is %d. Give %d times the nodes of scale 1."
                .formatted(scale.getNodes(), scale.getScale()));
      }
      Ranges.real(at + "seconds", scale.getSeconds(), 0.001, MAX_SECONDS);
      Ranges.within(at + "runs", scale.getRuns(), Integer.MAX_VALUE);
      ProfileScale ordered =
          scale.toBuilder()
              .clearPoints()
              .addAllPoints(points(at + "points", scale.getPointsList()))
              .build();
      if (scales.put(scale.getScale(), ordered) != null) {
        throw ApiErrors.invalid(at + "scale", "is given twice. Keep one.");
      }
    }
    return given.toBuilder()
        .setCpusPerTask(Math.max(1, given.getCpusPerTask()))
        .clearScales()
        .addAllScales(scales.values())
        .build();
  }

  static int compactNodes(ProfileScale scale) {
    return scale.getNodes() / scale.getScale();
  }

  /** The points by rising ways. */
  static List<CachePoint> points(String field, List<CachePoint> given) {
    SortedMap<Integer, CachePoint> points = new TreeMap<>();
    for (CachePoint point : given) {
      String at = field + "[" + points.size() + "].";
      Ranges.within(at + "ways", point.getWays(), MAX_WAYS);
      Ranges.real(at + "speed", point.getSpeed(), 0, 1e15);
      Ranges.within(at + "bandwidthMb", point.getBandwidthMb(), Ranges.MAX_AMOUNT);
      Ranges.within(at + "samples", point.getSamples(), Integer.MAX_VALUE);
      if (point.getWays() == 0 && given.size() > 1) {
        throw ApiErrors.invalid(
            at + "ways",
            "is 0, which stands for an undivided cache. Give its ways, or no other point.");
      }
      if (points.put(point.getWays(), point) != null) {
        throw ApiErrors.invalid(at + "ways", "is given twice. Keep one.");
      }
    }
    return List.copyOf(points.values());
  }

  private static void scale(String field, int scale) {
    if (!SCALES.contains(scale)) {
      throw ApiErrors.invalid(field, "is " + scale + ". Give 1, 2, 4 or 8.");
    }
  }

  private static void program(String field, String name) {
    if (Names.text(field, name, ProfileKey.MAX_PROGRAM).isBlank()) {
      throw ApiErrors.invalid(field, "is empty. Give the name of the program's jobs.");
    }
    if (ProfileKey.isUnchosen(name)) {
      throw ApiErrors.invalid(
          field,
          ApiErrors.quote(name)
              + " is a default name, which is not profiled. Name the program's jobs with --job-name.");
    }
  }
}
