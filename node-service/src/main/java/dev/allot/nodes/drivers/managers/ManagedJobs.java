package dev.allot.nodes.drivers.managers;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.LimitExtension;
import dev.allot.api.internal.v1.LimitWarning;
import dev.allot.api.internal.v1.ManagedJob;
import dev.allot.api.internal.v1.ManagedRun;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.RunStart;
import dev.allot.api.v1.Job;
import dev.allot.nodes.drivers.managers.formats.ReportedJob;
import dev.allot.nodes.spi.DriverEvents;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The runs of one manager. Only that manager's thread uses it. */
final class ManagedJobs {
  /** How long before its limit a run asks for more time. */
  private static final long EXTEND_BEFORE_MILLIS = 120_000;

  final Adoptions adoptions;
  private final ManagerSettings settings;
  private final ManagerStore store;
  private final ActionCalls calls;
  private final JobReconciler steps;
  private final InstantSource clock;
  private final BiConsumer<String, Consumer<DriverEvents>> tell;
  private final Map<String, TrackedJob> jobs = new LinkedHashMap<>();
  private final Map<RunId, TrackedJob> byRun = new LinkedHashMap<>();

  ManagedJobs(
      String manager,
      ManagerSettings settings,
      ManagerStore store,
      ActionCalls calls,
      BiConsumer<String, Consumer<DriverEvents>> tell,
      InstantSource clock) {
    this.settings = settings;
    this.store = store;
    this.calls = calls;
    this.tell = tell;
    this.clock = clock;
    this.steps = new JobReconciler(settings, calls, store, clock);
    this.adoptions = new Adoptions(manager, settings, jobs, store);
    for (ManagedJob stored : store.jobs()) {
      TrackedJob job = new TrackedJob(stored);
      jobs.put(job.key(), job);
      if (stored.hasRun()) {
        byRun.put(job.runId(), job);
      }
    }
  }

  int count() {
    return jobs.size();
  }

  List<RunReport> reportsOn(String node) {
    return byRun.values().stream()
        .map(job -> job.stored.getRun())
        .filter(run -> run.getNode().equals(node))
        .map(ManagedRun::getReport)
        .toList();
  }

  /** The manager holds a run's other nodes itself, so they need only answer. */
  void put(String node, Run run) {
    RunReport.Builder report = RunReport.newBuilder().setId(run.getId());
    Timestamp now = Timestamps.fromMillis(clock.millis());
    TrackedJob job = run.getHolds() ? null : byRun.get(run.getId());
    if (run.getHolds() && !run.getStop()) {
      report.getStartBuilder().setTime(now);
    } else if (job == null && run.getStop()) {
      report.setEnd(JobReconciler.ending(EndCause.END_CAUSE_STOPPED, "").toBuilder().setTime(now));
    } else if (job == null && !run.hasLaunch()) {
      report.setEnd(
          JobReconciler.ending(
                  EndCause.END_CAUSE_NODE_LOST,
                  "There is no record of starting the job in its manager.")
              .toBuilder()
              .setTime(now));
    } else {
      job = job == null ? bind(node, run) : job;
      job.wanted = run;
      report = job.run().getReport().toBuilder();
    }
    RunReport news = report.build();
    tell.accept(node, events -> events.reported(node, news));
  }

  void drop(String node, RunId id) {
    TrackedJob job = byRun.get(id);
    if (job == null || !job.run().getNode().equals(node)) {
      tell.accept(node, events -> events.forgotten(node, id));
    } else if (job.isLive()) {
      job.dropped = true;
    } else {
      forget(job);
    }
  }

  void signal(String node, RunSignal signal) throws InterruptedException {
    TrackedJob job = byRun.get(signal.getId());
    if (job != null
        && job.isLive()
        && (job.hasStarted() || job.run().getStartMillis() > 0)
        && job.run().getNode().equals(node)) {
      if (signal.getScriptOnly() || signal.getStepsOnly()) {
        calls.signal(job, signal.getName(), signal.getScriptOnly() ? "script" : "steps");
      } else {
        calls.signal(job, signal.getName());
      }
    }
  }

  /**
   * Makes the calls that are due until the time is up, so that queries are not starved. The job
   * that has gone longest without a call is first, so that calls which hang starve no other job.
   */
  void advance(Workload workload, boolean answers, Instant until) throws InterruptedException {
    long active = active();
    for (TrackedJob job :
        byRun.values().stream().sorted(Comparator.comparing(one -> one.acted)).toList()) {
      if (job.isLive()) {
        ManagedJob before = job.stored.build();
        steps.observe(job, workload);
        if (job.isLive() && clock.instant().isBefore(until)) {
          steps.act(
              job, workload, answers, settings.mostJobs() == 0 || active < settings.mostJobs());
        }
        active += job.run().getStartMillis() > 0 && before.getRun().getStartMillis() == 0 ? 1 : 0;
        publish(job, before);
      }
      if (job.dropped && !job.isLive()) {
        forget(job);
      }
    }
    for (TrackedJob job : adoptions.unwanted(workload, clock.instant())) {
      if (clock.instant().isBefore(until)) {
        job.nextTry = clock.instant().plus(settings.timeout());
        calls.on(job, Action.JOB_CANCEL);
      }
    }
  }

  /** A submission that seemed to fail may have arrived after its repeat. */
  void cancelDoubles(Workload workload) throws InterruptedException {
    for (TrackedJob job : byRun.values()) {
      for (ReportedJob seen : workload.byName().getOrDefault(job.key(), List.of())) {
        if (seen.isQueued()
            && seen.owner().equals(job.stored.getOwner())
            && !job.stored.getId().isEmpty()
            && !seen.id().equals(job.stored.getId())) {
          calls.on(new TrackedJob(job.stored.clone().setId(seen.id()).build()), Action.JOB_CANCEL);
        }
      }
    }
  }

  /** Whether a call has been made whose effect no query has shown yet. */
  boolean awaitsNews() {
    return byRun.values().stream()
        .anyMatch(
            job ->
                job.isLive() && (job.toldToStop || (!job.hasStarted() && job.stuckSince != null)));
  }

  boolean hasProblems() {
    return jobs.values().stream()
        .anyMatch(
            job -> !job.problem.isEmpty() && (job.isLive() || job.stored.getAdoption().getEnded()));
  }

  /** Why no more runs should be given to it for now, or empty. */
  String fullness() {
    if (settings.mostJobs() > 0 && active() >= settings.mostJobs()) {
      return "runs its most jobs, " + settings.mostJobs();
    }
    return calls.isAtRate()
        ? "has had its %d starts for this minute".formatted(settings.startsPerMinute())
        : "";
  }

  /** The nodes that run jobs which have no run. */
  Set<String> taken(Workload workload) {
    Set<String> own =
        byRun.values().stream().map(job -> job.stored.getId()).collect(Collectors.toSet());
    return workload.byId().values().stream()
        .filter(one -> one.phase() == ReportedJob.Phase.RUNNING && !own.contains(one.id()))
        .flatMap(one -> one.hosts().keySet().stream())
        .collect(Collectors.toSet());
  }

  List<LimitExtension> extensions() {
    long step = settings.extensionStep().toSeconds();
    return byRun.values().stream()
        .filter(
            job ->
                step > 0
                    && job.isLive()
                    && job.hasStarted()
                    && !job.run().hasEnding()
                    && job.run().getLimitSeconds() > 0
                    && job.run().getLimitSeconds() + step
                        <= job.run().getFirstLimitSeconds() + settings.mostExtension().toSeconds()
                    && job.run().getLimitSeconds() * 1000 - job.runMillis(clock.instant())
                        <= EXTEND_BEFORE_MILLIS)
        .map(
            job ->
                LimitExtension.newBuilder()
                    .setRun(job.runId())
                    .setSeconds(job.run().getLimitSeconds() + step)
                    .build())
        .toList();
  }

  private long active() {
    return byRun.values().stream()
        .filter(job -> job.isLive() && (job.hasStarted() || job.run().getStartMillis() > 0))
        .count();
  }

  private TrackedJob bind(String node, Run run) {
    Job facts = run.getLaunch().getJob();
    TrackedJob found = jobs.get(facts.getRequestId());
    boolean foreign =
        found != null && found.isForeign() && found.stored.getOwner().equals(facts.getOwner());
    if (found != null && foreign && found.stored.hasRun()) {
      forget(found);
    }
    TrackedJob job =
        new TrackedJob(
            found != null && foreign
                ? found.stored.build()
                : ManagedJob.newBuilder()
                    .setKey(
                        "allot-%d-%d-%08x"
                            .formatted(
                                run.getId().getJob(),
                                run.getId().getAttempt(),
                                ThreadLocalRandom.current().nextInt()))
                    .setOwner(facts.getOwner())
                    .build());
    long limit = run.getTimeLimit().getSeconds();
    job.stored.setHadRun(true);
    job.run()
        .setNode(node)
        .setLimitSeconds(limit)
        .setFirstLimitSeconds(limit)
        .setPaths(
            foreign
                ? RunStart.newBuilder().setWorkDir(facts.getWorkDir()).build()
                : JobScript.paths(facts))
        .getReportBuilder()
        .setId(run.getId());
    Stream.of(
            run.getLaunch().getInvocation().getWarning(),
            LimitWarning.newBuilder()
                .setSignal(settings.softTermSignal())
                .setSeconds((int) settings.softTermTime().toSeconds())
                .build())
        .filter(warning -> !warning.getSignal().isEmpty())
        .sorted(Comparator.comparingInt(LimitWarning::getSeconds).reversed())
        .forEach(job.run()::addWarnings);
    String refusal = foreign ? "" : calls.refusal(run);
    if (!refusal.isEmpty()) {
      job.run().setEnding(JobReconciler.ending(EndCause.END_CAUSE_LAUNCH_FAILED, refusal));
    }
    store.save(List.of(job.stored.build()));
    jobs.put(job.key(), job);
    byRun.put(run.getId(), job);
    return job;
  }

  /** A report is stored before it is made, since the manager may soon forget the job. */
  private void publish(TrackedJob job, ManagedJob before) {
    ManagedJob after = job.stored.build();
    if (!after.equals(before)) {
      store.save(List.of(after));
    }
    ManagedRun run = after.getRun();
    if (!run.getReport().equals(before.getRun().getReport())) {
      tell.accept(run.getNode(), events -> events.reported(run.getNode(), run.getReport()));
    }
  }

  private void forget(TrackedJob job) {
    RunId id = job.runId();
    String node = job.run().getNode();
    if (job.isForeign()) {
      store.save(List.of(job.stored.clone().clearRun().build()));
      job.stored.clearRun();
    } else {
      calls.removeScript(job);
      store.delete(job.key());
      jobs.remove(job.key());
    }
    byRun.remove(id);
    tell.accept(node, events -> events.forgotten(node, id));
  }
}
