package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Activity;
import dev.allot.api.v1.ActivitySample;
import dev.allot.api.v1.GpuSample;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobStep;
import dev.allot.api.v1.NodeActivity;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.StepActivity;
import dev.allot.cli.allot.output.Table;
import dev.allot.slurm.Printable;
import dev.allot.slurm.commands.sstat.SstatRow;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.GpuUse;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.JobSteps;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.TimeSpans;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Puts what a job uses into tables for people. */
final class ActivityText {
  private static final int COLUMNS = 60;
  private static final String LEVELS = " .:-=+*#";

  private ActivityText() {}

  static String of(Job job, Activity activity) {
    boolean ended = JobFacts.hasEnded(job);
    List<String> parts =
        new ArrayList<>(
            List.of(
                Printable.line(
                    "Job %s (%s) is %s after %s."
                        .formatted(
                            ArrayRows.id(job),
                            job.getName(),
                            JobStates.name(job.getState()),
                            TimeSpans.compact(job.getRunTime().getSeconds())))));
    if (activity.getUnreachableNodesCount() > 0) {
      parts.add(
          "No answer came from " + HostList.compress(activity.getUnreachableNodesList()) + ".");
    }
    if (activity.getNodesCount() == 0) {
      parts.add(
          job.getAllocationCount() == 0
              ? "It has not run."
              : ended
                  ? "It has no samples. The first is taken after 5 to 10 s, and only by agents."
                  : "It has no samples yet.");
      return String.join("\n", parts);
    }
    parts.add(nodes(job, activity, ended));
    if (!ended) {
      parts.add(steps(job, activity));
    }
    if (activity.getNodesList().stream().anyMatch(node -> node.getGpuIndicesCount() > 0)) {
      parts.add(gpus(job, activity, ended));
    }
    parts.add(history(job, activity));
    return String.join("\n\n", parts);
  }

  private static String nodes(Job job, Activity activity, boolean ended) {
    Map<String, Quantities> held =
        job.getAllocationList().stream()
            .collect(Collectors.toMap(NodeShare::getNode, NodeShare::getResources));
    Table table =
        new Table()
            .add(
                "NODE",
                ended ? "LAST CPUS" : "BUSY CPUS",
                ended ? "LAST MEMORY" : "MEMORY",
                "PEAK");
    for (NodeActivity node : activity.getNodesList()) {
      Quantities own = held.getOrDefault(node.getNode(), Quantities.getDefaultInstance());
      table.add(
          node.getNode(),
          count(node.getLatest().getBusyCpus()) + " of " + own.getCpus(),
          size(node.getLatest().getMemoryBytes())
              + (own.getMemoryMib() == 0 ? "" : " of " + size(own.getMemoryMib() << 20)),
          size(
              node.getSeriesList().stream()
                  .mapToLong(ActivitySample::getMemoryBytes)
                  .max()
                  .orElse(0)));
    }
    return table.render();
  }

  private static String steps(Job job, Activity activity) {
    Map<String, String> names =
        job.getStepsList().stream().collect(Collectors.toMap(JobSteps::name, JobStep::getName));
    Table table =
        new Table().add("STEP", "NAME", "NODE", "TASKS", "BUSY CPUS", "CPU TIME", "MEMORY", "GPUS");
    for (SstatRow step : SstatRow.of(job, activity)) {
      for (SstatRow.Share share : step.shares()) {
        StepActivity use = share.use();
        table.add(
            step.step(),
            Table.shortened(names.getOrDefault(step.step(), "")),
            share.node(),
            use.getTasks(),
            count(use.getBusyCpus()),
            TimeSpans.compact(use.getCpuTime().getSeconds()),
            size(use.getMemoryBytes()),
            use.getGpuIndicesList().stream().map(String::valueOf).collect(Collectors.joining(",")));
      }
    }
    return table.render();
  }

  private static String gpus(Job job, Activity activity, boolean ended) {
    Map<String, GpuUse> overTime =
        GpuUse.of(job, activity).stream()
            .collect(Collectors.toMap(use -> use.node() + "/" + use.index(), use -> use));
    Table table =
        new Table()
            .add(
                "NODE",
                "GPU",
                ended ? "LAST LOAD" : "LOAD",
                ended ? "LAST MEMORY" : "MEMORY",
                "MEAN LOAD",
                "PEAK");
    for (NodeActivity node : activity.getNodesList()) {
      for (int index : node.getGpuIndicesList()) {
        Optional<GpuSample> now =
            node.getLatest().getGpusList().stream()
                .filter(gpu -> gpu.getIndex() == index)
                .findAny();
        Optional<GpuUse> use = Optional.ofNullable(overTime.get(node.getNode() + "/" + index));
        table.add(
            node.getNode(),
            index,
            now.map(gpu -> percent(gpu.getLoad())).orElse("no sample"),
            now.map(gpu -> size(gpu.getMemoryBytes()) + " of " + size(gpu.getTotalMemoryBytes()))
                .orElse(""),
            use.map(gpu -> percent(gpu.load()) + (gpu.isIdle() ? " (idle)" : "")).orElse(""),
            use.map(gpu -> size(gpu.peakBytes())).orElse(""));
      }
    }
    return table.render();
  }

  /** A line for each resource, from the start to the latest sample, with the nodes added up. */
  private static String history(Job job, Activity activity) {
    Table table = new Table().add("SINCE START", "", "FULL IS");
    double[] cpus = overTime(job, activity, ActivitySample::getBusyCpus);
    double[] memory = overTime(job, activity, ActivitySample::getMemoryBytes);
    double mostMemory =
        Math.max(
            JobFacts.memoryMib(job) * (double) (1 << 20), DoubleStream.of(memory).max().orElse(0));
    table
        .add("CPUs", line(cpus, (double) JobFacts.cpus(job)), JobFacts.cpus(job))
        .add("Memory", line(memory, mostMemory), size((long) mostMemory));
    int gpus = GpuUse.of(job, activity).size();
    if (gpus > 0) {
      table.add(
          "GPU load",
          line(
              overTime(
                  job,
                  activity,
                  point -> point.getGpusList().stream().mapToDouble(GpuSample::getLoad).sum()),
              gpus),
          gpus);
    }
    return table.render();
  }

  private static double[] overTime(
      Job job, Activity activity, ToDoubleFunction<ActivitySample> amount) {
    double start = GpuUse.seconds(job.getStartTime());
    double end =
        activity.getNodesList().stream()
            .mapToDouble(node -> GpuUse.seconds(node.getLatest().getTime()))
            .max()
            .orElse(start);
    double[] sums = new double[COLUMNS];
    for (NodeActivity node : activity.getNodesList()) {
      for (int column = 0, point = 0; column < COLUMNS && node.getSeriesCount() > 0; column++) {
        while (point < node.getSeriesCount() - 1
            && GpuUse.seconds(node.getSeries(point).getTime())
                < start + (end - start) * (column + 0.5) / COLUMNS) {
          point++;
        }
        sums[column] += amount.applyAsDouble(node.getSeries(point));
      }
    }
    return sums;
  }

  private static String line(double[] values, double full) {
    return DoubleStream.of(values)
        .mapToObj(
            value ->
                String.valueOf(
                    LEVELS.charAt(
                        Math.clamp(
                            Math.round((LEVELS.length() - 1) * value / full),
                            0,
                            LEVELS.length() - 1))))
        .collect(Collectors.joining("", "|", "|"));
  }

  private static String count(double cpus) {
    return String.format(Locale.ROOT, "%.1f", cpus);
  }

  private static String percent(double part) {
    return Math.round(100 * part) + "%";
  }

  private static String size(long bytes) {
    return bytes < 10L << 30
        ? Math.ceilDiv(bytes, 1 << 20) + "M"
        : String.format(Locale.ROOT, "%.1fG", bytes / (double) (1 << 30));
  }
}
