package dev.allot.slurm.jobs;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobStep;
import dev.allot.api.v1.Quantities;
import dev.allot.slurm.Printable;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Compares what a job used with what it held, and advises on next time. */
public record JobEfficiency(Job job, List<GpuUse> gpus) {
  private static final int NAMED_GPUS = 8;

  /** The margin that advice adds to what the job used. */
  private static final double HEADROOM = 1.25;

  /** Advice is given for using less than this part of something. */
  private static final double WASTEFUL = 0.5;

  /** A shorter run says too little of the next. */
  private static final long LEAST_SECONDS = 60;

  /** For one who does not know what its GPUs did. */
  public JobEfficiency(Job job) {
    this(job, List.of());
  }

  /** Usage is known only for a run that has ended, and whose supervisor saw it end. */
  public boolean isMeasured() {
    return job.hasConsumption() && job.getAllocationCount() > 0;
  }

  public double cpuSeconds() {
    return seconds(job.getConsumption().getUserCpuTime())
        + seconds(job.getConsumption().getSystemCpuTime());
  }

  public String cpuUse() {
    double held = held().getCpus() * seconds(job.getRunTime());
    return String.format(
        Locale.ROOT,
        "%.2f%% of %s core-walltime",
        held == 0 ? 0 : 100 * cpuSeconds() / held,
        TimeSpans.full(Math.round(held)));
  }

  public String peakMemory() {
    return size(peakMib());
  }

  public String memoryUse() {
    long mib = held().getMemoryMib();
    return mib == 0
        ? "none was set aside"
        : String.format(Locale.ROOT, "%.2f%% of %s", 100 * peakMib() / mib, size((double) mib));
  }

  /**
   * Sentences; none if the job asked for about what it needed, or ended in a way that says nothing
   * of that.
   */
  public List<String> advice() {
    List<String> advice = new ArrayList<>();
    long mib = held().getMemoryMib();
    Optional<JobStep> starved =
        job.getStepsList().stream()
            .filter(
                step ->
                    step.getState() == JobState.JOB_STATE_OUT_OF_MEMORY
                        && step.getMemoryMib() > 0
                        && step.getMemoryMib() < mib)
            .findFirst();
    if (starved.isPresent()) {
      advice.add(
          "Step %d was killed for memory, with a limit of its own of %s. Give its srun more with --mem or --mem-per-cpu."
              .formatted(starved.get().getNumber(), memory((double) starved.get().getMemoryMib())));
    } else if (job.getConsumption().getMemoryKills() > 0) {
      advice.add(
          "Something of it was killed for memory. Try --mem="
              + memory(2 * Math.max((double) mib, peakMib() / HEADROOM) / job.getAllocationCount())
              + ".");
    }
    if (job.getState() == JobState.JOB_STATE_TIMEOUT) {
      advice.add(
          "It ran out of time. Try --time="
              + TimeSpans.full(2 * job.getTimeLimit().getSeconds())
              + ".");
    }
    boolean endedWell = job.getState() == JobState.JOB_STATE_COMPLETED && advice.isEmpty();
    idleGpus().ifPresent(advice::add);
    if (!endedWell) {
      return advice;
    }
    double ran = seconds(job.getRunTime());
    // --mem is for each node, and any one of them may have had all of the peak.
    long leastOfNode =
        job.getAllocationList().stream()
            .mapToLong(share -> share.getResources().getMemoryMib())
            .min()
            .orElse(0);
    if (peakMib() < WASTEFUL * leastOfNode
        && Memory.parseMib(memory(peakMib() * HEADROOM)) < leastOfNode) {
      advice.add("--mem=" + memory(peakMib() * HEADROOM) + " would have been enough.");
    }
    long cpus = Math.max(1, (long) Math.ceil(HEADROOM * cpuSeconds() / ran));
    if (ran >= LEAST_SECONDS && cpus <= WASTEFUL * held().getCpus()) {
      advice.add(
          String.format(
              Locale.ROOT,
              "It kept %.1f of %d CPUs busy. Ask for %d, or check that it runs in parallel.",
              cpuSeconds() / ran,
              held().getCpus(),
              cpus));
    }
    long enough = 300 * Math.max(1, (long) Math.ceil(HEADROOM * ran / 300));
    if (!job.hasTimeLimit() || enough <= WASTEFUL * job.getTimeLimit().getSeconds()) {
      advice.add(
          "--time="
              + TimeSpans.full(enough)
              + " would have been enough, and shorter jobs start sooner.");
    }
    return advice;
  }

  /** As seff prints it. */
  public List<String> report() {
    List<String> lines = new ArrayList<>();
    lines.add("Job ID: " + job.getId());
    lines.add("User: " + Printable.line(job.getOwner()));
    lines.add(
        "State: "
            + JobStates.name(job.getState())
            + (job.hasExitCode() ? " (exit code " + job.getExitCode() + ")" : ""));
    lines.add("Nodes: " + JobFacts.nodes(job));
    lines.add("Cores: " + JobFacts.cpus(job));
    if (!isMeasured()) {
      lines.add(
          job.hasArray()
              ? "This is an array. Name one of its tasks, such as " + job.getId() + "_1."
              : job.getDetailsWithheld()
                  ? "Only its owner, a coordinator of its account or an operator sees what it used."
                  : JobFacts.hasEnded(job)
                      ? "Nothing was measured: it never ran, or its node was lost."
                      : "Efficiency is known once the job has ended.");
      return lines;
    }

    lines.add("CPU Utilized: " + TimeSpans.full(Math.round(cpuSeconds())));
    lines.add("CPU Efficiency: " + cpuUse());
    lines.add("Job Wall-clock time: " + TimeSpans.full(job.getRunTime().getSeconds()));
    lines.add("Memory Utilized: " + peakMemory());
    lines.add("Memory Efficiency: " + memoryUse());
    lines.addAll(gpuLines());
    advice().forEach(sentence -> lines.add("Next time: " + sentence));
    return lines;
  }

  private List<String> gpuLines() {
    if (gpus.isEmpty()) {
      return List.of();
    }
    return List.of(
        String.format(
            Locale.ROOT,
            "GPU Efficiency: %.2f%% of %d GPU%s",
            100 * gpus.stream().mapToDouble(GpuUse::load).average().orElse(0),
            gpus.size(),
            gpus.size() == 1 ? "" : "s"),
        "GPU Memory Utilized: "
            + size(gpus.stream().mapToLong(GpuUse::peakBytes).max().orElse(0) / (double) (1 << 20))
            + " on the fullest");
  }

  /** A short run may end before its program has reached the GPUs. */
  private Optional<String> idleGpus() {
    List<GpuUse> idle =
        gpus.stream().filter(gpu -> gpu.isIdle() && gpu.seconds() >= LEAST_SECONDS).toList();
    String names =
        idle.stream()
                .limit(NAMED_GPUS)
                .map(gpu -> gpu.index() + " on " + gpu.node())
                .collect(Collectors.joining(", "))
            + (idle.size() > NAMED_GPUS ? " and " + (idle.size() - NAMED_GPUS) + " more" : "");
    return idle.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "GPU "
                + names
                + " sat idle. "
                + (idle.size() == gpus.size()
                    ? "Check that the program uses GPUs, or ask for none."
                    : "Ask for "
                        + (gpus.size() - idle.size())
                        + ", or check that the program uses them all."));
  }

  private Quantities held() {
    return Quantities.newBuilder()
        .setCpus((int) JobFacts.cpus(job))
        .setMemoryMib(JobFacts.memoryMib(job))
        .build();
  }

  private double peakMib() {
    return job.getConsumption().getPeakMemoryBytes() / (double) (1 << 20);
  }

  private static double seconds(com.google.protobuf.Duration time) {
    return time.getSeconds() + time.getNanos() / 1e9;
  }

  private static String memory(double mib) {
    long step = mib > 4096 ? 1024 : 128;
    long whole = step * Math.max(1, (long) Math.ceil(mib / step));
    return whole % 1024 == 0 ? whole / 1024 + "G" : whole + "M";
  }

  private static String size(double mib) {
    return mib < 1024
        ? String.format(Locale.ROOT, "%.2f MB", mib)
        : String.format(Locale.ROOT, "%.2f GB", mib / 1024);
  }
}
