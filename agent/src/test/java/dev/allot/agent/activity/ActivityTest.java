package dev.allot.agent.activity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allot.agent.core.ProtoTimes;
import dev.allot.agent.spool.RunRecords;
import dev.allot.api.v1.ActivitySample;
import dev.allot.api.v1.GpuSample;
import dev.allot.api.v1.NodeActivity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActivityTest {
  @TempDir Path proc;

  @Test
  void aWeekOfSamplesKeepsItsMeanAndItsPeakInBoundedPoints() {
    ActivitySeries series = new ActivitySeries(0, 240, 5000, List.of());
    int samples = 7 * 24 * 720;
    for (int index = 1; index <= samples; index++) {
      series.add(
          ActivitySample.newBuilder()
              .setTime(ProtoTimes.timestamp(Instant.ofEpochSecond(5L * index)))
              .setBusyCpus(index <= samples / 4 ? 8 : 0)
              .setMemoryBytes(index == 77_777 ? 999 : 1)
              .build());
    }

    List<ActivitySample> points = series.points();
    double cpuSeconds =
        IntStream.range(0, points.size())
            .mapToDouble(
                index ->
                    points.get(index).getBusyCpus()
                        * (double)
                            (points.get(index).getTime().getSeconds()
                                - (index == 0 ? 0 : points.get(index - 1).getTime().getSeconds())))
            .sum();
    assertThat(points).hasSizeBetween(120, 240).anyMatch(point -> point.getMemoryBytes() == 999);
    assertThat(cpuSeconds / (5.0 * samples)).isCloseTo(2, within(0.001));
  }

  @Test
  void aRunIsItsSupervisorsDescendantsAndAStepItsTasks() throws IOException {
    process(10, 1, "allot-superviso", 0, 100, 5);
    process(11, 10, "sh", 100, 0, 10);
    process(12, 10, "step 3", 0, 200, 5);
    process(13, 12, "odd) name", 300, 0, 20);
    process(14, 13, "child", 100, 0, 30);
    process(15, 12, "task", 200, 0, 10);
    process(20, 1, "stranger", 9999, 0, 9999);
    Files.writeString(proc.resolve("13/environ"), "A=1\0SLURM_STEP_GPUS=2\0");
    RunMeter meter =
        new RunMeter(
            new RunRecords.Started(10, 11, Instant.EPOCH, 1, List.of(1, 2)),
            Duration.ofSeconds(5),
            List.of());

    meter.sample(
        new ProcessTable(proc, 1000),
        Map.of(0, GpuSample.getDefaultInstance(), 2, GpuSample.newBuilder().setLoad(0.5f).build()),
        Instant.ofEpochSecond(5));

    NodeActivity found = meter.withSteps();
    assertThat(found.getLatest())
        .extracting(ActivitySample::getBusyCpus, ActivitySample::getMemoryBytes)
        .containsExactly(2f, 70_000L);
    assertThat(found.getLatest().getGpusList())
        .containsExactly(GpuSample.newBuilder().setIndex(2).setLoad(0.5f).build());
    assertThat(
            found.getStepsList().stream()
                .map(
                    step ->
                        List.of(
                            step.getStep(),
                            step.getTasks(),
                            step.getCpuTime().getSeconds(),
                            step.getTaskPeakMemoryBytes(),
                            step.getGpuIndicesList())))
        .containsExactly(
            List.of("3", 2, 8L, 50_000L, List.of(2)), List.of("batch", 1, 1L, 10_000L, List.of()));
  }

  private void process(int id, int parent, String name, int ticks, int reapedTicks, int pages)
      throws IOException {
    Files.writeString(
        Files.createDirectories(proc.resolve("" + id)).resolve("stat"),
        "%d (%s) S %d 0 0 0 0 0 0 0 0 0 %d 0 %d 0 20 0 1 0 5 4096 %d 0 0\n"
            .formatted(id, name, parent, ticks, reapedTicks, pages));
  }
}
