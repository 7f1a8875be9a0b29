package dev.allot.scheduler.api.jobs;

import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.v1.GetJobRequest;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.engine.Snapshot;
import dev.allot.engine.explain.estimates.QueueForecast;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.JobTable;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.limits.ConcurrencyLimit;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.mapping.ForecastMessages;
import dev.allot.scheduler.mapping.JobMessages;
import dev.allot.scheduler.store.history.History;
import dev.allot.scheduler.store.history.JobFilter;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Reads jobs for the API. It uses the snapshot in memory if that has the whole answer, and the
 * database otherwise.
 */
@Component
class JobReader {
  /** Under gRPC's default limit on a message, so that a page never needs a special client. */
  private static final int MAX_PAGE_BYTES = 3 << 20;

  /** A long page takes a core for a while, so one user has one at a time. */
  private final ConcurrencyLimit lists =
      new ConcurrencyLimit(
          Integer.MAX_VALUE,
          1,
          Duration.ofSeconds(10),
          "You have too many lists of jobs waiting. Try again shortly.");

  /**
   * How long a read waits for the forecast of the queue. The brief view is the one that is polled.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final Duration BRIEF_PATIENCE = Duration.ofMillis(20);

  /** On a queue of more jobs, the brief view does not have a forecast made. */
  private static final int LONG_QUEUE = 10_000;

  private static final ForecastMessages NO_FORECAST =
      new ForecastMessages(QueueForecast.none(0), false);

  private final SharedForecast forecasts;
  private final Leader leader;
  private final JobFinder finder;
  private final History history;
  private final Contents contents;
  private final InstantSource clock;

  JobReader(
      Leader leader,
      JobFinder finder,
      History history,
      Contents contents,
      InstantSource clock,
      SharedForecast forecasts) {
    this.forecasts = forecasts;
    this.leader = leader;
    this.finder = finder;
    this.history = history;
    this.contents = contents;
    this.clock = clock;
  }

  /** For the answer to a change, which does not wait for a forecast. */
  dev.allot.api.v1.Job.Builder view(Job job) {
    return view(job, leader.snapshot(), NO_FORECAST, clock.millis(), false);
  }

  /** The job may have started while its forecast was being made, so it is looked up again. */
  private dev.allot.api.v1.Job.Builder viewWithStart(Supplier<Job> lookUp, boolean brief) {
    Job found = lookUp.get();
    ForecastMessages forecast = forecast(List.of(found), leader.snapshot(), brief);
    Job job = found.state() == JobState.PENDING ? lookUp.get() : found;
    return view(job, leader.snapshot(), forecast, clock.millis(), brief);
  }

  private static dev.allot.api.v1.Job.Builder view(
      Job job, Snapshot snapshot, ForecastMessages forecast, long nowMillis, boolean brief) {
    return JobVisibility.current(snapshot)
        .shown(
            forecast.addTo(JobMessages.view(job, snapshot, nowMillis, brief), job, nowMillis),
            job.spec(),
            brief);
  }

  private ForecastMessages forecast(List<Job> jobs, Snapshot snapshot, boolean brief) {
    if (brief && snapshot.jobs().size() > LONG_QUEUE) {
      return forecasts.latest(snapshot);
    }
    return jobs.stream()
            .anyMatch(job -> job.state() == JobState.PENDING && job.hold() == Job.Hold.NONE)
        ? forecasts.of(snapshot, brief ? BRIEF_PATIENCE : PATIENCE)
        : NO_FORECAST;
  }

  dev.allot.api.v1.Job get(GetJobRequest request) {
    JobName name = JobName.read("id", request.getId());
    if (request.getView() != JobView.JOB_VIEW_FULL) {
      return viewWithStart(() -> finder.find(name), request.getView() == JobView.JOB_VIEW_BRIEF)
          .build();
    }
    Job job = finder.findOwn(name, "script and environment");
    if (job.spec().payload().scriptHash().isEmpty()) {
      throw ApiErrors.precondition(
          "Job %s was imported, and its script is not on record.".formatted(job.label()));
    }
    Invocation invocation = contents.invocation(job);
    return viewWithStart(() -> finder.find(name), false)
        .setScript(contents.script(job))
        .addAllArgs(invocation.getArgsList())
        .putAllEnvironment(invocation.getEnvironmentMap())
        .build();
  }

  ListJobsResponse list(ListJobsRequest request) {

    if (request.getView() == JobView.JOB_VIEW_FULL) {
      throw ApiErrors.invalid("view", "cannot be full in a list. Get the job by its id.");
    }
    int size = Pages.size(request.getPageSize());
    boolean descending = request.getNewestFirst();
    Optional<Long> last = Pages.lastKey(request.getPageToken(), Long::valueOf);
    long low = descending ? 0 : last.orElse(0L) + 1;
    long high = descending ? last.orElse(Long.MAX_VALUE) - 1 : Long.MAX_VALUE;
    Committed committed = leader.committed();
    JobFilter filter =
        JobVisibility.current(committed.snapshot())
            .narrowed(filter(request, committed.snapshot().jobs()));
    if (filter.wantsOnlyActive() || namesOnlyActive(filter, committed.snapshot().jobs())) {
      return lists.pass(
          () ->
              page(
                  active(committed, filter, low, high, descending, size + 1),
                  size,
                  request,
                  committed));
    }
    // Before the caller's turn, so that a slow search does not hold up their looks at the queue.
    List<Job> found = history.jobs(filter, low, high, descending, size + 1);
    return lists.pass(() -> page(found, size, request, committed));
  }

  /** An array may have tasks that have ended and left memory. */
  private static boolean namesOnlyActive(JobFilter filter, JobTable table) {
    return !filter.ids().isEmpty()
        && filter.ids().stream()
            .map(table::get)
            .allMatch(job -> job != null && job.array() == null && !job.state().hasEnded());
  }

  private ListJobsResponse page(
      List<Job> jobs, int size, ListJobsRequest request, Committed committed) {
    boolean brief = request.getView() == JobView.JOB_VIEW_BRIEF;
    ListJobsResponse.Builder page =
        ListJobsResponse.newBuilder().setWatchCursor(Long.toString(committed.lastChange()));
    ForecastMessages forecast = forecast(jobs, committed.snapshot(), brief);
    long nowMillis = clock.millis();
    int bytes = 0;
    for (Job job : jobs) {
      dev.allot.api.v1.Job view =
          page.getJobsCount() == size
              ? null
              : view(job, committed.snapshot(), forecast, nowMillis, brief)
                  .addAllEarlierAttempts(
                      request.getEarlierAttempts()
                          ? attempts(job, committed.snapshot(), nowMillis)
                          : List.of())
                  .build();
      bytes += view == null ? 0 : view.getSerializedSize();
      if (view == null || (bytes > MAX_PAGE_BYTES && page.getJobsCount() > 0)) {
        page.setNextPageToken(Pages.token(page.getJobs(page.getJobsCount() - 1).getId()));
        break;
      }
      page.addJobs(view);
    }
    return page.build();
  }

  /** If all would not fit into a page, the steps of the attempts are left out. */
  private List<dev.allot.api.v1.Job> attempts(Job job, Snapshot snapshot, long nowMillis) {
    List<dev.allot.api.v1.Job> all =
        history.attempts(job).stream()
            .map(
                then ->
                    JobVisibility.current(snapshot)
                        .shown(JobMessages.attempt(then, snapshot, nowMillis), then.spec(), true)
                        .build())
            .toList();
    return all.stream().mapToLong(dev.allot.api.v1.Job::getSerializedSize).sum()
            < MAX_PAGE_BYTES / 4
        ? all
        : all.stream().map(one -> one.toBuilder().clearSteps().build()).toList();
  }

  private static List<Job> active(
      Committed committed, JobFilter filter, long low, long high, boolean descending, int most) {
    JobTable table = committed.snapshot().jobs();
    LongSummaryStatistics named = filter.ids().stream().mapToLong(id -> id).summaryStatistics();
    // An array's tasks have later ids.
    boolean open =
        named.getCount() == 0
            || filter.arrays().stream()
                .map(table::get)
                .anyMatch(job -> job != null && job.array() != null);
    List<Job> jobs = new ArrayList<>();
    long first = named.getCount() == 0 ? low : Math.max(low, named.getMin());
    long last = open ? high : Math.min(high, named.getMax());
    Predicate<Job> keep =
        job -> {
          if (filter.matchesActive(job)) {
            jobs.add(job);
          }
          return jobs.size() < most;
        };
    JobFilter.Overseen overseen = filter.overseen();
    Set<String> owners =
        overseen != null && overseen.accounts().isEmpty()
            ? Set.of(overseen.owner())
            : filter.owners();
    if (owners.size() == 1) {
      committed.owners().visit(owners.iterator().next(), table, first, last, descending, keep);
    } else {
      table.visit(first, last, descending, keep);
    }
    return jobs;
  }

  private JobFilter filter(ListJobsRequest request, JobTable active) {
    Set<JobName> names = JobFields.each("ids", request.getIdsList(), JobName::read);
    Set<Long> wholes = new HashSet<>();
    Set<Long> ids = new HashSet<>();
    List<JobName> tasks = new ArrayList<>();
    for (JobName name : names) {
      if (name.isTask()) {
        tasks.add(name);
      } else {
        wholes.add(name.id());
      }
    }
    ids.addAll(wholes);
    ids.addAll(finder.recordsOf(tasks, active));
    // No job has the id 0, which keeps names that match nothing from matching all.
    return JobFields.filter(request, ids.isEmpty() && !names.isEmpty() ? Set.of(0L) : ids, wholes);
  }
}
