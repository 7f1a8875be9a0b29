package dev.allot.agent.activity;

import dev.allot.agent.core.ProtoTimes;
import dev.allot.agent.spool.RunRecords;
import dev.allot.api.v1.ActivitySample;
import dev.allot.api.v1.GpuSample;
import dev.allot.api.v1.NodeActivity;
import dev.allot.api.v1.StepActivity;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measures one run on this node, by the processes below its supervisor. */
final class RunMeter {
  private static final int MOST_POINTS = 240;
  private static final int POINTS_FOR_A_JOB = 4000;
  private static final Pattern STEP_PROCESS = Pattern.compile("step (\\d+)");

  private final RunRecords.Started run;
  private final ActivitySeries series;
  private long sampledMillis;
  private long cpuMicros;

  /** What is kept of it. It may be read while a sample is taken. */
  private volatile NodeActivity kept = NodeActivity.getDefaultInstance();

  /** By the process that runs the step, or the script. */
  private Map<Long, StepActivity> steps = new LinkedHashMap<>();

  /** It goes on from the points that an earlier agent has kept. */
  RunMeter(RunRecords.Started run, Duration interval, List<ActivitySample> earlier) {
    this.run = run;
    sampledMillis = run.time().toEpochMilli();
    series =
        new ActivitySeries(
            sampledMillis,
            Math.clamp(POINTS_FOR_A_JOB / run.nodes(), 2, MOST_POINTS),
            interval.toMillis(),
            earlier);
    for (ActivitySample point : earlier) {
      cpuMicros +=
          (long) (point.getBusyCpus() * 1000.0 * (ActivitySeries.millis(point) - sampledMillis));
      sampledMillis = ActivitySeries.millis(point);
    }
  }

  List<Integer> gpus() {
    return run.gpus();
  }

  long sampledMillis() {
    return sampledMillis;
  }

  boolean hasSamples() {
    return kept.hasLatest();
  }

  boolean hasGpuSamples() {
    return kept.getLatest().getGpusCount() > 0;
  }

  /** The GPUs' samples are by their indices on the node. */
  void sample(ProcessTable processes, Map<Integer, GpuSample> gpus, Instant now) {
    Optional<ProcessTable.Entry> supervisor = processes.find(run.supervisor());
    if (supervisor.isEmpty()) {
      return;
    }
    long spanMicros = Math.max(1, now.toEpochMilli() - sampledMillis) * 1000;
    Map<Long, StepActivity> present = new LinkedHashMap<>();
    List<ProcessTable.Entry> ofScript = new ArrayList<>();
    long cpu = supervisor.get().reapedMicros();
    for (ProcessTable.Entry child : processes.childrenOf(run.supervisor())) {
      cpu += processes.useOfTree(child).cpuMicros();
      Matcher step = STEP_PROCESS.matcher(child.name());
      if (step.matches()) {
        List<ProcessTable.Entry> tasks =
            processes.childrenOf(child.id()).stream()
                .filter(task -> !task.name().equals("pmix"))
                .toList();
        present.put(
            child.id(),
            step(
                    step.group(1),
                    child.id(),
                    tasks.stream().map(processes::useOfTree).toList(),
                    child.reapedMicros(),
                    spanMicros)
                .addAllGpuIndices(gpusOf(child, tasks, processes))
                .build());
      } else if (run.script() != 0) {
        ofScript.add(child);
      }
    }
    if (!ofScript.isEmpty()) {
      present.put(
          run.script(),
          step(
                  "batch",
                  run.script(),
                  List.of(
                      ofScript.stream()
                          .map(processes::useOfTree)
                          .reduce(ProcessTable.Use.NONE, ProcessTable.Use::plus)),
                  0,
                  spanMicros)
              .build());
    }
    ActivitySample.Builder sample =
        ActivitySample.newBuilder()
            .setTime(ProtoTimes.timestamp(now))
            .setBusyCpus((float) Math.max(0, cpu - cpuMicros) / spanMicros)
            .setMemoryBytes(
                present.values().stream().mapToLong(StepActivity::getMemoryBytes).sum());
    run.gpus()
        .forEach(
            index ->
                Optional.ofNullable(gpus.get(index))
                    .ifPresent(gpu -> sample.addGpus(gpu.toBuilder().setIndex(index))));
    ActivitySample latest = sample.build();
    series.add(latest);
    steps = present;
    // A process that is reaped while the table is read may be missed once.
    cpuMicros = Math.max(cpuMicros, cpu);
    sampledMillis = now.toEpochMilli();
    kept =
        NodeActivity.newBuilder()
            .setLatest(latest)
            .addAllSeries(series.points())
            .addAllGpuIndices(run.gpus())
            .build();
  }

  NodeActivity kept() {
    return kept;
  }

  NodeActivity withSteps() {
    return kept.toBuilder().addAllSteps(steps.values()).build();
  }

  private StepActivity.Builder step(
      String name, long process, List<ProcessTable.Use> tasks, long reapedMicros, long spanMicros) {
    StepActivity before = steps.getOrDefault(process, StepActivity.getDefaultInstance());
    ProcessTable.Use all = tasks.stream().reduce(ProcessTable.Use.NONE, ProcessTable.Use::plus);
    Duration cpu = Duration.of(all.cpuMicros() + reapedMicros, ChronoUnit.MICROS);
    return StepActivity.newBuilder()
        .setStep(name)
        .setTasks(tasks.size())
        .setCpuTime(ProtoTimes.message(cpu))
        .setBusyCpus(
            (float)
                    Math.max(
                        0, cpu.minus(ProtoTimes.duration(before.getCpuTime())).toMillis() * 1000)
                / spanMicros)
        .setLeastTaskCpuTime(
            ProtoTimes.message(
                Duration.of(
                    tasks.stream().mapToLong(ProcessTable.Use::cpuMicros).min().orElse(0),
                    ChronoUnit.MICROS)))
        .setMemoryBytes(all.residentBytes())
        .setVirtualMemoryBytes(all.virtualBytes())
        .setTaskPeakMemoryBytes(
            tasks.stream()
                .mapToLong(ProcessTable.Use::residentBytes)
                .reduce(before.getTaskPeakMemoryBytes(), Math::max))
        .setTaskPeakVirtualMemoryBytes(
            tasks.stream()
                .mapToLong(ProcessTable.Use::virtualBytes)
                .reduce(before.getTaskPeakVirtualMemoryBytes(), Math::max));
  }

  /** Only its tasks' variables tell that on this node. They are read until they name some. */
  private List<Integer> gpusOf(
      ProcessTable.Entry step, List<ProcessTable.Entry> tasks, ProcessTable processes) {
    List<Integer> known =
        steps.getOrDefault(step.id(), StepActivity.getDefaultInstance()).getGpuIndicesList();
    if (!known.isEmpty() || run.gpus().isEmpty()) {
      return known;
    }
    Set<String> named =
        tasks.stream()
            .flatMap(task -> Stream.of(processes.variable(task, "SLURM_STEP_GPUS").split(",", -1)))
            .collect(Collectors.toSet());
    return run.gpus().stream().filter(index -> named.contains(index.toString())).toList();
  }
}
