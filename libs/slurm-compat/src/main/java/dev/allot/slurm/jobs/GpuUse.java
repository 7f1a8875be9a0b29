package dev.allot.slurm.jobs;

import dev.allot.api.v1.Activity;
import dev.allot.api.v1.ActivitySample;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.NodeActivity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one GPU of a job did over the job's samples.
 *
 * @param load the mean, from 0 to 1
 * @param seconds the time that the samples cover
 */
public record GpuUse(String node, int index, double load, long peakBytes, double seconds) {
  /** Below this mean load, a GPU counts as idle. */
  private static final double IDLE = 0.02;

  /** Each GPU that has samples. */
  public static List<GpuUse> of(Job job, Activity activity) {
    List<GpuUse> all = new ArrayList<>();
    for (NodeActivity node : activity.getNodesList()) {
      Map<Integer, GpuUse> own = new TreeMap<>();
      double from = seconds(job.getStartTime());
      for (ActivitySample point : node.getSeriesList()) {
        double span = Math.max(1e-3, seconds(point.getTime()) - from);
        point
            .getGpusList()
            .forEach(
                gpu ->
                    own.merge(
                        gpu.getIndex(),
                        new GpuUse(
                            node.getNode(),
                            gpu.getIndex(),
                            gpu.getLoad(),
                            gpu.getMemoryBytes(),
                            span),
                        GpuUse::then));
        from = seconds(point.getTime());
      }
      all.addAll(own.values());
    }
    return all;
  }

  public boolean isIdle() {
    return load < IDLE;
  }

  public static double seconds(com.google.protobuf.Timestamp time) {
    return time.getSeconds() + time.getNanos() / 1e9;
  }

  private GpuUse then(GpuUse later) {
    double both = seconds + later.seconds;
    return new GpuUse(
        node,
        index,
        (load * seconds + later.load * later.seconds) / both,
        Math.max(peakBytes, later.peakBytes),
        both);
  }
}
