package dev.allot.engine.lifecycle.runs;

import dev.allot.engine.cluster.Booking;
import dev.allot.engine.cluster.Cluster;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.Event;
import dev.allot.engine.lifecycle.JobRegistry;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Lifecycle;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.queue.eligibility.LimitCounts;
import dev.allot.engine.queue.planning.JobFitter;
import dev.allot.engine.queue.planning.PlannedStart;
import dev.allot.engine.queue.planning.ReservationCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Applies the reports of other resource managers and of licence servers. */
public record ExternalReports(JobRegistry registry, Cluster cluster, long nowMillis) {
  public void count(Event.Licences report) {
    List<Job> licensed =
        registry.onNodes().stream()
            .filter(job -> !job.spec().request().licences().isEmpty())
            .toList();
    cluster.setSeatsLeft(
        report.features().stream()
            .collect(
                Collectors.toMap(
                    feature -> feature.name().toLowerCase(Locale.ROOT),
                    feature -> feature.leftForJobs(licensed, nowMillis),
                    Long::sum)));
  }

  public void start(Event.StartedElsewhere started) {
    Job job = registry.find(started.jobId());
    if (job != null && job.state() == JobState.PENDING && job.array() == null) {
      Run run =
          Run.placed(
              job.spec().partitions().getFirst(),
              started.parts(),
              job.spec().limitSeconds(),
              nowMillis);
      registry.move(
          job.withHold(Job.Hold.NONE).withNextAttempt(run), Lifecycle.Trigger.START, nowMillis);
    }
  }

  public void extend(
      Event.Extend extension, Policy policy, LimitCounts limits, List<PlannedStart> planned) {
    Job job = registry.find(extension.jobId());
    if (job == null || job.state() != JobState.RUNNING || job.attempt() != extension.attempt()) {
      return;
    }
    Run run = job.presentRun();
    Run longer = run.withLimitSeconds(extension.seconds());
    long more = longer.plannedEndMillis() - run.plannedEndMillis();
    long deadline = job.spec().timing().deadlineMillis();
    JobFitter fitter = new JobFitter(cluster, new ReservationCalendar(policy), nowMillis);
    Booking extra =
        new Booking(
            fitter.window(run.plannedEndMillis(), more),
            run.parts(),
            job.spec().request().licences());
    if (more > 0
        && run.eviction() == null
        && limits.affords(job, more / 1000)
        && (deadline == 0 || longer.plannedEndMillis() <= deadline)
        && policy
            .partition(job.presentRun().partition())
            .filter(partition -> fitter.admits(job.spec(), partition, extra))
            .isPresent()
        && planned.stream()
            .noneMatch(
                plan ->
                    plan.startMillis() < longer.plannedEndMillis()
                        && isWaiting(plan)
                        && overlap(plan.booking(), extra))) {
      registry.save(job.withRun(longer), nowMillis);
      registry.order(new Decisions.Put(registry.get(job.id())));
    }
  }

  private boolean isWaiting(PlannedStart plan) {
    Job job = registry.find(plan.job().id());
    return job != null && job.isQueued();
  }

  private static boolean overlap(Booking one, Booking other) {
    Set<String> nodes =
        other.parts().stream().map(NodeAllocation::node).collect(Collectors.toSet());
    return one.parts().stream().anyMatch(part -> nodes.contains(part.node()))
        || one.licences().names().stream().anyMatch(name -> other.licences().get(name) > 0);
  }
}
