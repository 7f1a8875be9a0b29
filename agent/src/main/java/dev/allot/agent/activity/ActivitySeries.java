package dev.allot.agent.activity;

import dev.allot.api.v1.ActivitySample;
import dev.allot.api.v1.GpuSample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A run's samples since its start, in a bounded number of points. When it is full, they are joined
 * in pairs.
 */
final class ActivitySeries {
  private final long startMillis;
  private final int most;
  private final long leastSpanMillis;
  private List<ActivitySample> points;

  /** A sample is joined to the last point until that covers so much. */
  private long spanMillis;

  ActivitySeries(long startMillis, int most, long leastSpanMillis, List<ActivitySample> earlier) {
    this.startMillis = startMillis;
    this.most = most;
    this.leastSpanMillis = leastSpanMillis;
    points = new ArrayList<>(earlier);
    fitSpan();
  }

  List<ActivitySample> points() {
    return List.copyOf(points);
  }

  void add(ActivitySample sample) {
    ActivitySample.Builder bare = sample.toBuilder();
    bare.getGpusBuilderList().forEach(GpuSample.Builder::clearTotalMemoryBytes);
    int last = points.size() - 1;
    if (last >= 0 && end(last) - end(last - 1) < spanMillis) {
      points.set(last, joined(end(last - 1), points.get(last), bare.build()));
    } else {
      points.add(bare.build());
    }
    if (points.size() > most) {
      List<ActivitySample> fewer = new ArrayList<>();
      for (int index = 0; index < points.size(); index += 2) {
        fewer.add(
            index + 1 == points.size()
                ? points.get(index)
                : joined(end(index - 1), points.get(index), points.get(index + 1)));
      }
      points = fewer;
      fitSpan();
    }
  }

  /** Samples come a little early or late, and must not each be taken for too short. */
  private void fitSpan() {
    spanMillis =
        Math.max(
                leastSpanMillis,
                points.size() < 2
                    ? 0
                    : (end(points.size() - 2) - startMillis) / (points.size() - 1))
            - leastSpanMillis / 2;
  }

  private long end(int index) {
    return index < 0 ? startMillis : millis(points.get(index));
  }

  static long millis(ActivitySample sample) {
    return sample.getTime().getSeconds() * 1000 + sample.getTime().getNanos() / 1_000_000;
  }

  private static ActivitySample joined(
      long fromMillis, ActivitySample first, ActivitySample second) {
    float later =
        Math.clamp(
            (float) (millis(second) - millis(first)) / Math.max(1, millis(second) - fromMillis),
            0,
            1);
    Map<Integer, GpuSample> gpus = new TreeMap<>();
    Stream.concat(first.getGpusList().stream(), second.getGpusList().stream())
        .forEach(
            gpu ->
                gpus.merge(
                    gpu.getIndex(),
                    gpu,
                    (one, other) ->
                        one.toBuilder()
                            .setLoad(one.getLoad() + later * (other.getLoad() - one.getLoad()))
                            .setMemoryBytes(Math.max(one.getMemoryBytes(), other.getMemoryBytes()))
                            .build()));
    return ActivitySample.newBuilder()
        .setTime(second.getTime())
        .setBusyCpus(first.getBusyCpus() + later * (second.getBusyCpus() - first.getBusyCpus()))
        .setMemoryBytes(Math.max(first.getMemoryBytes(), second.getMemoryBytes()))
        .addAllGpus(gpus.values())
        .build();
  }
}
