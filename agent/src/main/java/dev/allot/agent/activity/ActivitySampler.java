package dev.allot.agent.activity;

import dev.allot.agent.limits.Gpu;
import dev.allot.agent.spool.RunRecords;
import dev.allot.api.internal.v1.Inspection;
import dev.allot.api.internal.v1.RunFindings;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.GpuSample;
import dev.allot.api.v1.NodeActivity;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Samples the runs on this node at intervals and on request, on threads that decide nothing. */
public final class ActivitySampler {
  private static final System.Logger LOG = System.getLogger(ActivitySampler.class.getName());
  private static final Duration INTERVAL = Duration.ofSeconds(5);

  /** A request gets the last sample if that is younger. */
  private static final Duration FRESH = Duration.ofSeconds(1);

  /** An agent that is killed loses the samples of so many intervals at most. */
  private static final int INTERVALS_PER_SAVE = 12;

  private static final int MAX_FINDINGS_BYTES = 8 << 20;

  private final RunRecords records;
  private final GpuMeter gpus;
  private final Object saving = new Object();
  private final long pageBytes = ProcessTable.pageBytes();

  /** For each run that lives, when this agent began to follow it. */
  private final Map<RunId, Instant> live = new ConcurrentHashMap<>();

  private final Map<RunId, RunMeter> meters = new ConcurrentHashMap<>();
  private Map<Integer, GpuSample> gpuSamples = Map.of();

  public ActivitySampler(RunRecords records, List<Gpu> offered) {
    this.records = records;
    gpus = new GpuMeter(offered);
  }

  public void follow(RunId run) {
    live.put(run, Instant.now());
  }

  /** Keeps a run's samples for the report of its end. It never waits for a sample under way. */
  public void finish(RunId run) {
    live.remove(run);
    RunMeter meter = meters.remove(run);
    if (meter != null) {
      synchronized (saving) {
        save(run, meter);
      }
    }
  }

  /**
   * Samples until the thread is interrupted. A job that is over within an interval costs nothing.
   */
  public void sampleForEver() {
    try {
      for (int round = 1; ; round++) {
        Thread.sleep(INTERVAL);
        Instant old = Instant.now().minus(INTERVAL);
        sample(
            live.entrySet().stream()
                .filter(run -> run.getValue().isBefore(old))
                .map(Map.Entry::getKey)
                .toList(),
            true);
        if (round % INTERVALS_PER_SAVE == 0) {
          meters.forEach(this::saveIfLive);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** A run that has ended here, or whose files cannot be read, is left out. */
  public List<RunFindings> inspect(Inspection inspection) {
    List<RunId> runs = inspection.getRunsList().stream().filter(live::containsKey).toList();
    if (inspection.getSubject() == Inspection.Subject.SUBJECT_ACTIVITY) {
      sample(runs, false);
    }
    List<RunFindings> findings = new ArrayList<>();
    long bytes = 0;
    for (RunId run : runs) {
      try {
        findings.add(
            bytes > MAX_FINDINGS_BYTES
                ? RunFindings.newBuilder().setId(run).setOmitted(true).build()
                : find(run, inspection.getSubject()));
        bytes += findings.getLast().getSerializedSize();
      } catch (IOException e) {
        LOG.log(
            System.Logger.Level.WARNING,
            () -> "Cannot read the steps of job " + run.getJob() + ": " + e);
      }
    }
    return findings;
  }

  private RunFindings find(RunId run, Inspection.Subject subject) throws IOException {
    RunFindings.Builder found = RunFindings.newBuilder().setId(run);
    if (subject != Inspection.Subject.SUBJECT_ACTIVITY) {
      records.steps(run, Optional.empty()).stream()
          .filter(step -> subject == Inspection.Subject.SUBJECT_STEPS || !step.hasEndTime())
          .forEach(found::addSteps);
      return found.build();
    }
    RunMeter meter = meters.get(run);
    if (meter != null) {
      synchronized (meter) {
        found.setActivity(meter.withSteps());
      }
    }
    return found.build();
  }

  /**
   * A driver may be slow to answer, so a request makes do with the last interval's word on GPUs.
   */
  private void sample(List<RunId> runs, boolean regular) {
    List<RunMeter> due = runs.stream().flatMap(run -> meterOf(run).stream()).toList();
    if (due.isEmpty()) {
      return;
    }
    Map<Integer, GpuSample> measured =
        regular
            ? gpus.measure(due.stream().flatMap(meter -> meter.gpus().stream()).distinct().toList())
            : null;
    synchronized (this) {
      gpuSamples = Objects.requireNonNullElse(measured, gpuSamples);
      Instant now = Instant.now();
      ProcessTable processes = null;
      for (RunMeter meter : due) {
        synchronized (meter) {
          if (!meter.hasSamples()
              || Math.abs(now.toEpochMilli() - meter.sampledMillis()) >= FRESH.toMillis()) {
            processes =
                processes == null ? new ProcessTable(Path.of("/proc"), pageBytes) : processes;
            // An earlier word may be of another job's use of the same GPU.
            meter.sample(processes, regular || meter.hasGpuSamples() ? gpuSamples : Map.of(), now);
          }
        }
      }
    }
  }

  private Optional<RunMeter> meterOf(RunId run) {
    try {
      if (!meters.containsKey(run)) {
        records
            .started(run)
            .ifPresent(
                started ->
                    live.computeIfPresent(
                        run,
                        (_, since) -> {
                          meters.putIfAbsent(
                              run,
                              new RunMeter(
                                  started,
                                  INTERVAL,
                                  records
                                      .activity(run)
                                      .map(NodeActivity::getSeriesList)
                                      .orElse(List.of())));
                          return since;
                        }));
      }
    } catch (IOException e) {
      LOG.log(
          System.Logger.Level.DEBUG, () -> "Job " + run.getJob() + " is not sampled for now: " + e);
    }
    return Optional.ofNullable(meters.get(run));
  }

  private void saveIfLive(RunId run, RunMeter meter) {
    synchronized (saving) {
      if (live.containsKey(run)) {
        save(run, meter);
      }
    }
  }

  private void save(RunId run, RunMeter meter) {
    try {
      NodeActivity kept = meter.kept();
      if (kept.hasLatest()) {
        records.keep(run, kept);
      }
    } catch (IOException e) {
      LOG.log(
          System.Logger.Level.WARNING,
          () -> "Cannot keep the samples of job " + run.getJob() + ": " + e);
    }
  }
}
