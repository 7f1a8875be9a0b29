package dev.allot.nodes.drivers.managers;

import dev.allot.api.internal.v1.Adoption;
import dev.allot.api.internal.v1.ForeignJob;
import dev.allot.api.internal.v1.ForeignState;
import dev.allot.api.internal.v1.ManagedJob;
import dev.allot.nodes.drivers.managers.formats.ReportedJob;
import dev.allot.slurm.Printable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tracks the jobs that were submitted directly to a manager, until the scheduler gives each a run.
 */
record Adoptions(
    String manager, ManagerSettings settings, Map<String, TrackedJob> jobs, ManagerStore store) {
  static final int MAX_JOBS = 100_000;
  private static final int NEW_AT_ONCE = 200;
  private static final Duration RETRY = Duration.ofSeconds(10);

  /** Notes the jobs that are new, and forgets those that are over on both sides. */
  void update(Workload workload) {
    Set<String> known =
        jobs.values().stream().map(job -> job.stored.getId()).collect(Collectors.toSet());
    List<ManagedJob> found =
        workload.byId().values().stream()
            .filter(
                one ->
                    !one.isOver()
                        && !known.contains(one.id())
                        && !TrackedJob.OWN_NAME.matcher(one.name()).matches())
            .limit(Math.max(0, MAX_JOBS - jobs.size()))
            .map(
                one ->
                    ManagedJob.newBuilder()
                        .setKey(TrackedJob.ADOPTED + UUID.randomUUID())
                        .setId(one.id())
                        .setOwner(one.owner())
                        .setAdoption(Adoption.getDefaultInstance())
                        .build())
            .toList();
    if (!found.isEmpty()) {
      store.save(found);
      found.forEach(job -> jobs.put(job.getKey(), new TrackedJob(job)));
    }
    for (TrackedJob job : unbound()) {
      Adoption adoption = job.stored.getAdoption();
      if (isOver(job, workload)
          && (adoption.getEnded()
              || (adoption.getJob() == 0 && !adoption.getRefusal().isEmpty()))) {
        store.delete(job.key());
        jobs.remove(job.key());
      }
    }
  }

  void learn(Adoption news, Instant now) {
    TrackedJob job = jobs.get(news.getKey());
    if (job != null) {
      job.stored.setAdoption(news);
      job.nextTry = news.getRefusal().isEmpty() ? job.nextTry : now.plus(RETRY);
      store.save(List.of(job.stored.build()));
    }
  }

  /** Those that were cancelled in Allot while they waited. */
  List<TrackedJob> unwanted(Workload workload, Instant now) {
    return unbound().stream()
        .filter(
            job ->
                job.stored.getAdoption().getEnded()
                    && !now.isBefore(job.nextTry)
                    && workload.asked().isAfter(job.acted)
                    && Optional.ofNullable(workload.byId().get(job.stored.getId()))
                        .filter(ReportedJob::isQueued)
                        .isPresent())
        .toList();
  }

  List<ForeignJob> picture(Workload workload, Predicate<String> isAttached, Instant now) {
    List<ForeignJob> picture = new ArrayList<>();
    int fresh = 0;
    for (TrackedJob job : unbound()) {
      Adoption adoption = job.stored.getAdoption();
      ReportedJob seen = workload.byId().get(job.stored.getId());
      ForeignState state = state(job, workload, isAttached);
      ForeignJob.Builder view =
          ForeignJob.newBuilder()
              .setKey(job.key())
              .setManager(manager)
              .setJob(adoption.getJob())
              .setHeld(adoption.getHeld())
              .setState(state);
      if (seen != null && state == ForeignState.FOREIGN_STATE_STARTED) {
        view.addAllShares(ForeignJobs.shares(seen));
      }
      if (adoption.getJob() > 0 && !adoption.getEnded()) {
        picture.add(view.build());
      } else if (adoption.getJob() == 0
          && state == ForeignState.FOREIGN_STATE_GONE
          && seen == null) {
        job.stored.getAdoptionBuilder().setEnded(true);
      } else if (adoption.getJob() == 0
          && seen != null
          && state != ForeignState.FOREIGN_STATE_UNSPECIFIED
          && !now.isBefore(job.nextTry)
          && fresh++ < NEW_AT_ONCE) {
        picture.add(
            view.setOwner(job.stored.getOwner())
                .setRequest(ForeignJobs.request(manager, seen, settings))
                .build());
      }
    }
    return picture;
  }

  Stream<String> warnings() {
    Stream<String> full =
        jobs.size() < MAX_JOBS
            ? Stream.empty()
            : Stream.of("Further jobs are adopted once it has fewer than 100,000.");
    return Stream.concat(
        full,
        unbound().stream()
            .filter(job -> !job.stored.getAdoption().getRefusal().isEmpty())
            .map(
                job ->
                    Printable.line(
                        "Job %s is not adopted: %s"
                            .formatted(
                                job.stored.getId(), job.stored.getAdoption().getRefusal()))));
  }

  /** A job that runs even partly on nodes which are not Allot's to give is left alone. */
  private ForeignState state(TrackedJob job, Workload workload, Predicate<String> isAttached) {
    ReportedJob seen = workload.byId().get(job.stored.getId());
    if (seen != null
        && seen.hasStarted()
        && !(seen.isOver() && job.stored.getHadRun())
        && !seen.hosts().isEmpty()
        && seen.hosts().keySet().stream().allMatch(isAttached)) {
      return ForeignState.FOREIGN_STATE_STARTED;
    }
    if (isOver(job, workload)) {
      return ForeignState.FOREIGN_STATE_GONE;
    }
    if (seen == null
        || seen.phase() == ReportedJob.Phase.UNSETTLED
        || (seen.hasStarted() && job.stored.getAdoption().getJob() == 0)) {
      return ForeignState.FOREIGN_STATE_UNSPECIFIED;
    }
    return seen.phase() == ReportedJob.Phase.WAITING
        ? ForeignState.FOREIGN_STATE_WAITING
        : ForeignState.FOREIGN_STATE_HELD;
  }

  private boolean isOver(TrackedJob job, Workload workload) {
    ReportedJob seen = workload.byId().get(job.stored.getId());
    return job.missing(workload).compareTo(settings.failTime()) >= 0
        || (seen != null && seen.isOver());
  }

  private List<TrackedJob> unbound() {
    return jobs.values().stream().filter(job -> job.isForeign() && !job.stored.hasRun()).toList();
  }
}
