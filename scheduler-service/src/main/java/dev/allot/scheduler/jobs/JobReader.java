package dev.allot.scheduler.jobs;

import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.v1.GetJobRequest;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobTable;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Pages;
import dev.allot.platform.fields.Times;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.history.History;
import dev.allot.scheduler.history.JobFilter;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.messages.JobMessages;
import io.grpc.StatusRuntimeException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Reads jobs: from the snapshot where it has the whole answer, and from history otherwise. */
@Component
class JobReader {
  /** Under gRPC's default limit on a message, so that a page never needs a special client. */
  private static final int MAX_PAGE_BYTES = 3 << 20;

  private final Leader leader;
  private final History history;
  private final Contents contents;
  private final InstantSource clock;

  JobReader(Leader leader, History history, Contents contents, InstantSource clock) {
    this.leader = leader;
    this.history = history;
    this.contents = contents;
    this.clock = clock;
  }

  Job find(long id) {
    Job job = leader.snapshot().jobs().get(id);
    return job != null
        ? job
        : history.jobs(Set.of(id)).stream().findFirst().orElseThrow(() -> noSuchJob(id));
  }

  /** A job whose private parts the caller may see. */
  Job findOwn(long id, String what) {
    Job job = find(id);
    if (!Caller.current().actsFor(job.spec().owner())) {
      throw ApiErrors.denied(
          "Job %d belongs to %s. Only its owner or an administrator may read its %s."
              .formatted(id, job.spec().owner(), what));
    }
    return job;
  }

  static StatusRuntimeException noSuchJob(long id) {
    return ApiErrors.notFound("There is no job " + id + ".");
  }

  dev.allot.api.v1.Job.Builder view(Job job) {
    return JobMessages.view(job, leader.snapshot(), clock.millis());
  }

  dev.allot.api.v1.Job get(GetJobRequest request) {
    long id = JobFields.id("id", request.getId());
    if (request.getView() != JobView.JOB_VIEW_FULL) {
      return view(find(id)).build();
    }
    Job job = findOwn(id, "script and environment");
    Invocation invocation = contents.invocation(job);
    return view(job)
        .setScript(contents.script(job))
        .addAllArgs(invocation.getArgsList())
        .putAllEnvironment(invocation.getEnvironmentMap())
        .build();
  }

  ListJobsResponse list(ListJobsRequest request) {
    int size = Pages.size(request.getPageSize());
    boolean descending = request.getNewestFirst();
    Optional<Long> last = Pages.lastKey(request.getPageToken(), Long::valueOf);
    long low = descending ? 0 : last.orElse(0L) + 1;
    long high = descending ? last.orElse(Long.MAX_VALUE) - 1 : Long.MAX_VALUE;
    JobFilter filter = filter(request);
    Committed committed = leader.committed();
    List<Job> jobs =
        filter.wantsOnlyActive()
            ? active(committed.snapshot().jobs(), filter, low, high, descending, size + 1)
            : history.jobs(filter, low, high, descending, size + 1);

    ListJobsResponse.Builder page =
        ListJobsResponse.newBuilder().setWatchCursor(Long.toString(committed.lastChange()));
    long nowMillis = clock.millis();
    int bytes = 0;
    for (Job job : jobs) {
      if (page.getJobsCount() == size || bytes > MAX_PAGE_BYTES) {
        page.setNextPageToken(Pages.token(page.getJobs(page.getJobsCount() - 1).getId()));
        break;
      }
      dev.allot.api.v1.Job view = JobMessages.view(job, committed.snapshot(), nowMillis).build();
      bytes += view.getSerializedSize();
      page.addJobs(view);
    }
    return page.build();
  }

  private static List<Job> active(
      JobTable table, JobFilter filter, long low, long high, boolean descending, int most) {
    LongSummaryStatistics named = filter.ids().stream().mapToLong(id -> id).summaryStatistics();
    List<Job> jobs = new ArrayList<>();
    table.visit(
        named.getCount() == 0 ? low : Math.max(low, named.getMin()),
        named.getCount() == 0 ? high : Math.min(high, named.getMax()),
        descending,
        job -> {
          if (filter.matchesActive(job)) {
            jobs.add(job);
          }
          return jobs.size() < most;
        });
    return jobs;
  }

  private static JobFilter filter(ListJobsRequest request) {
    return new JobFilter(
        JobFields.each("ids", request.getIdsList(), JobFields::id),
        JobFields.each("states", request.getStatesList(), JobReader::stateName),
        JobFields.each("owners", request.getOwnersList(), JobFields::text),
        JobFields.each("accounts", request.getAccountsList(), JobFields::account),
        JobFields.each("partitions", request.getPartitionsList(), JobFields::text),
        JobFields.each("names", request.getNamesList(), JobFields::text),
        request.hasSince() ? Times.millis("since", request.getSince()) : 0,
        request.hasUntil() ? Times.millis("until", request.getUntil()) : Long.MAX_VALUE);
  }

  private static String stateName(String field, dev.allot.api.v1.JobState state) {
    return switch (state) {
      case JOB_STATE_UNSPECIFIED, UNRECOGNIZED ->
          throw ApiErrors.invalid(field, "holds a value that is no job state.");
      default -> state.name().substring("JOB_STATE_".length());
    };
  }
}
