package dev.allot.engine.placement.spread;

import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Profile;
import dev.allot.engine.model.resources.Request;
import java.util.ArrayList;
import java.util.List;

/**
 * One way to run a job that has a profile: on how many nodes, and with how much of their cache and
 * memory bandwidth.
 *
 * @param ways what it books of each node's cache; 0 for its CPUs' part
 * @param bandwidthMb what it books of each node's bandwidth; 0 for its CPUs' part
 * @param timeRatio its expected time over that on whole, compact nodes
 */
public record SpreadOption(int scale, int nodes, int ways, long bandwidthMb, double timeRatio) {
  /**
   * Profiles are never exact, so a shape plans to use only this part of what the tolerance allows.
   */
  private static final double PLANNED_PART = 0.7;

  /**
   * Those that keep the job within the tolerance, the compact one first; none if its profile does
   * not apply.
   */
  public static List<SpreadOption> of(JobSpec spec, double tolerance) {
    Profile profile = spec.profile();
    if (profile == null || !applies(profile, spec.request())) {
      return List.of();
    }
    double most = mostTimeRatio(tolerance);
    List<SpreadOption> shapes = new ArrayList<>();
    for (Profile.Scale scale : profile.scales()) {
      int ways = scale.hasCurve() ? scale.points().getFirst().ways() : 0;
      int all = scale.hasCurve() ? scale.points().getLast().ways() : 0;
      // What spreading gains is not given away again by starving the job of cache.
      while (ways < all
          && (profile.timeRatio(scale, ways) > most || scale.speed(ways) < tolerance)) {
        ways++;
      }
      double ratio = profile.timeRatio(scale, ways);
      if (scale.scale() == 1 || (ratio <= most && scale.nodes() <= profile.tasks())) {
        shapes.add(
            new SpreadOption(scale.scale(), scale.nodes(), ways, scale.bandwidthMb(ways), ratio));
      }
    }
    return shapes;
  }

  static double mostTimeRatio(double tolerance) {
    return 1 + (1 / tolerance - 1) * PLANNED_PART;
  }

  /** A job that says anything about its nodes gets what it asked for. */
  public static boolean applies(Profile profile, Request request) {
    return profile.compact().isPresent()
        && isOpen(request)
        && request.leastTasks() == profile.tasks()
        && request.cpusForEachTask() == profile.cpusPerTask();
  }

  static boolean isOpen(Request request) {
    return request.nodes() == 0
        && request.maxNodes() == 0
        && request.tasksPerNode() == 0
        && !request.exclusive()
        && request.cpus().equals(Request.Cpus.BY_TASKS)
        && request.gpus().count() == 0
        && request.onEachNode().isEmpty()
        && request.constraints().features().counts().isEmpty()
        && request.constraints().listed().isEmpty();
  }
}
