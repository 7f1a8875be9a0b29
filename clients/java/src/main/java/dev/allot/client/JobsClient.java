package dev.allot.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.allot.api.v1.Activity;
import dev.allot.api.v1.BatchControlJobsRequest;
import dev.allot.api.v1.BatchControlJobsResponse;
import dev.allot.api.v1.CancelJobRequest;
import dev.allot.api.v1.GetJobRequest;
import dev.allot.api.v1.HoldJobRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobStep;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.api.v1.ListStepsRequest;
import dev.allot.api.v1.ListStepsResponse;
import dev.allot.api.v1.NotifyJobRequest;
import dev.allot.api.v1.ReadJobOutputRequest;
import dev.allot.api.v1.RequeueJobRequest;
import dev.allot.api.v1.SignalJobRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.TestJobResponse;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.values.JobRef;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Submits, lists, changes and follows jobs. An id names a job ("12"), tasks of an array ("12_3"),
 * or a component ("12+1").
 */
public final class JobsClient {
  private static final int PAGE_SIZE = 10_000;

  /** Keeps a URL under the 8 KiB that servers accept. */
  private static final int IDS_PER_REQUEST = 200;

  private final AllotClient client;

  JobsClient(AllotClient client) {
    this.client = client;
  }

  /** The user whom the token names. */
  public String me() {
    return client.http.subject();
  }

  /** A request without an id gets one, so that it can be sent again without running twice. */
  public Job submit(SubmitJobRequest request) {
    SubmitJobRequest named =
        request.getRequestId().isEmpty()
            ? request.toBuilder().setRequestId(UUID.randomUUID().toString()).build()
            : request;
    return call(RetryRule.SUBMISSION, "POST", "/v1/jobs", named);
  }

  public Job test(SubmitJobRequest request) {
    return client
        .call(
            RetryRule.BRIEF, "POST", "/v1/jobs:test", request, TestJobResponse.getDefaultInstance())
        .getJob();
  }

  public BatchControlJobsResponse control(BatchControlJobsRequest request) {
    // If it were sent twice, it could catch jobs that were submitted in between.
    return client.post(
        "/v1/jobs:batchControl",
        request,
        BatchControlJobsResponse.getDefaultInstance(),
        request.getValidateOnly());
  }

  public Job get(String id, JobView view) {
    return get(RetryRule.BRIEF, id, view);
  }

  private Job get(RetryRule rule, String id, JobView view) {
    GetJobRequest request = GetJobRequest.newBuilder().setView(view).build();
    return call(rule, "GET", path(id) + HttpTransport.query(request), null);
  }

  public ListJobsResponse page(ListJobsRequest request) {
    return client.get(
        "/v1/jobs" + HttpTransport.query(request), ListJobsResponse.getDefaultInstance());
  }

  /** Every job that is chosen, by id, with arrays as {@link ArrayRows}. */
  public List<Job> all(JobSelection selection) {
    List<Job> rows = new ArrayList<>();
    forEach(selection, rows::add);
    rows.sort(ArrayRows.ORDER);
    return rows;
  }

  /**
   * Hands over the rows of {@link #all} as they arrive, in no order. It may do so on other threads,
   * one at a time.
   */
  public void forEach(JobSelection selection, Consumer<Job> rows) {
    List<String> named = selection.request().getIdsList();
    List<String> ids = new ArrayList<>(named.stream().map(this::number).toList());
    Set<String> whole = new HashSet<>(named);
    Set<String> seen = new HashSet<>();
    // An array's rows depend on its tasks, which may come on a later page.
    List<Job> ofArrays = new ArrayList<>();
    Consumer<Job> take =
        job -> {
          // A leader's number stands for all its components.
          if (job.hasComponent()
              && job.getComponent().getOffset() == 0
              && whole.remove(job.getId())) {
            LongStream.range(1, job.getComponent().getCount())
                .forEach(offset -> ids.add(Long.toString(Long.parseLong(job.getId()) + offset)));
          }
          if (!selection.keeps(job) || (!ids.isEmpty() && !seen.add(job.getId()))) {
            return;
          }
          if (job.hasArray() || job.hasTask()) {
            ofArrays.add(job);
          } else if (selection.shows(job)) {
            rows.accept(job);
          }
        };
    for (int from = 0, to;
        !selection.matchesNothing() && from < Math.max(1, ids.size());
        from = Math.max(1, to)) {
      to = Math.min(ids.size(), from + IDS_PER_REQUEST);
      readPages(
          selection.request().toBuilder()
              .setPageSize(PAGE_SIZE)
              .clearIds()
              .addAllIds(ids.subList(from, to)),
          take);
    }
    ArrayRows.of(ofArrays, selection).forEach(rows);
  }

  /**
   * Of several pages, each is parsed and taken on another thread, while the scheduler makes the
   * next.
   */
  private void readPages(ListJobsRequest.Builder request, Consumer<Job> take) {
    CompletableFuture<?> taken = CompletableFuture.completedFuture(request);
    while (true) {
      Empty unread =
          client.get("/v1/jobs" + HttpTransport.query(request.build()), Empty.getDefaultInstance());
      List<ByteString> next =
          unread
              .getUnknownFields()
              .getField(ListJobsResponse.NEXT_PAGE_TOKEN_FIELD_NUMBER)
              .getLengthDelimitedList();
      if (next.isEmpty()) {
        taken.join();
        takeJobs(unread, take);
        return;
      }
      taken = taken.thenRunAsync(() -> takeJobs(unread, take));
      request.setPageTokenBytes(next.getFirst());
    }
  }

  /** Parses one job at a time, so that most are garbage before they are ever copied. */
  private static void takeJobs(Empty unread, Consumer<Job> take) {
    try {
      for (ByteString job :
          unread
              .getUnknownFields()
              .getField(ListJobsResponse.JOBS_FIELD_NUMBER)
              .getLengthDelimitedList()) {
        take.accept(Job.parseFrom(job));
      }
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Job update(Job job, List<String> fields) {
    String number = number(job.getId());
    return client.update(path(number), job.toBuilder().setId(number).build(), fields);
  }

  public Job cancel(String id) {
    return act(RetryRule.BRIEF, id, "cancel");
  }

  public Job cancel(String id, String reason) {
    return call(
        RetryRule.BRIEF,
        "POST",
        path(id) + ":cancel",
        CancelJobRequest.newBuilder().setReason(reason).build());
  }

  public Job hold(String id) {
    return act(RetryRule.BRIEF, id, "hold");
  }

  /** A hold that the job's owner may lift. */
  public Job holdReleasably(String id) {
    return call(
        RetryRule.BRIEF,
        "POST",
        path(id) + ":hold",
        HoldJobRequest.newBuilder().setReleasable(true).build());
  }

  public Job requeueHeld(String id) {
    return call(
        RetryRule.AT_MOST_ONCE,
        "POST",
        path(id) + ":requeue",
        RequeueJobRequest.newBuilder().setHold(true).build());
  }

  /** Writes a line to a running job's error file. */
  public Job notify(String id, String message) {
    return call(
        RetryRule.AT_MOST_ONCE,
        "POST",
        path(id) + ":notify",
        NotifyJobRequest.newBuilder().setMessage(message).build());
  }

  public Job release(String id) {
    return act(RetryRule.BRIEF, id, "release");
  }

  public Job requeue(String id) {
    return act(RetryRule.AT_MOST_ONCE, id, "requeue");
  }

  public Job suspend(String id) {
    return act(RetryRule.AT_MOST_ONCE, id, "suspend");
  }

  public Job resume(String id) {
    return act(RetryRule.AT_MOST_ONCE, id, "resume");
  }

  public Job signal(String id, String signal, boolean scriptOnly, boolean stepsOnly) {
    return call(
        RetryRule.AT_MOST_ONCE,
        "POST",
        path(id) + ":signal",
        SignalJobRequest.newBuilder()
            .setSignal(signal)
            .setScriptOnly(scriptOnly)
            .setStepsOnly(stepsOnly)
            .build());
  }

  /** With KILL the step is cancelled. */
  public Job signalStep(String id, int step, String signal) {
    return call(
        RetryRule.AT_MOST_ONCE,
        "POST",
        path(id) + ":signal",
        SignalJobRequest.newBuilder().setSignal(signal).setStep(step).build());
  }

  /** What a job is using, or what was kept of that when it ended. */
  public Activity activity(String id) {
    return client.get(path(id) + "/activity", Activity.getDefaultInstance());
  }

  /**
   * The same jobs, with the steps of those that run.
   *
   * @param unreachable gets the id of each job whose steps cannot be had now
   */
  public List<Job> withLiveSteps(
      List<Job> jobs, boolean runningOnly, Consumer<String> unreachable) {
    List<String> ids =
        new ArrayList<>(
            jobs.stream()
                .filter(
                    job ->
                        job.getAllocationCount() > 0
                            && !job.hasArray()
                            && !JobFacts.hasEnded(job)
                            && !job.getDetailsWithheld())
                .map(Job::getId)
                .toList());
    Map<String, List<JobStep>> steps = new HashMap<>();
    while (!ids.isEmpty()) {
      List<String> some = ids.subList(0, Math.min(ids.size(), IDS_PER_REQUEST));
      ListStepsResponse found;
      try {
        found =
            client
                .withRetryLimit(Duration.ZERO)
                .get(
                    "/v1/steps",
                    ListStepsRequest.newBuilder()
                        .addAllJobIds(some)
                        .setRunningOnly(runningOnly)
                        .build(),
                    ListStepsResponse.getDefaultInstance());
      } catch (ApiException e) {
        if (!e.isOutage()) {
          throw e;
        }
        ids.forEach(unreachable);
        break;
      }
      some.clear();
      found.getJobsList().forEach(job -> steps.put(job.getJobId(), job.getStepsList()));
      found.getUnreachableJobIdsList().forEach(unreachable);
      ids.addAll(found.getRemainingJobIdsList());
    }
    return jobs.stream()
        .map(
            job ->
                steps.containsKey(job.getId())
                    ? job.toBuilder().addAllSteps(steps.get(job.getId())).build()
                    : job)
        .toList();
  }

  /** Like {@link #get}, but waits as long for an outage to end as {@link #awaitEnd} does. */
  public Job getPatiently(String id) {
    return get(RetryRule.FOLLOWING, id, JobView.JOB_VIEW_BASIC);
  }

  /** Waits for a job or task to end. An array is given the highest exit code of its tasks. */
  public Job awaitEnd(String id) {
    Job job = watchUntilEnd(id);
    if (!job.hasArray() || job.getState() == JobState.JOB_STATE_COMPLETED) {
      return job;
    }
    int highest =
        all(JobSelection.of(id, List.of(JobState.JOB_STATE_FAILED))).stream()
            .mapToInt(Job::getExitCode)
            .max()
            .orElse(0);
    return highest == 0 ? job : job.toBuilder().setExitCode(highest).build();
  }

  /**
   * The watch only says when to read the job again, so it does not matter if an event is missed.
   */
  private Job watchUntilEnd(String id) {
    return client.retrying(
        RetryRule.FOLLOWING,
        () -> {
          Job job = client.http.call("GET", path(id), null, Job.getDefaultInstance());
          if (!JobFacts.hasEnded(job)) {
            client.http.stream(
                "/v1/jobs:watch?jobIds=" + HttpTransport.escape(id),
                false,
                events -> events.transferTo(OutputStream.nullOutputStream()));
            job = client.http.call("GET", path(id), null, Job.getDefaultInstance());
          }
          if (!JobFacts.hasEnded(job)) {
            throw ApiException.unanswered(true, "the watch on job " + id + " broke off");
          }
          return job;
        });
  }

  /** Passes on a job's output piece by piece. After an outage it resumes at the next byte. */
  public void readOutput(String id, boolean stderr, boolean follow, Consumer<byte[]> sink) {
    ReadJobOutputRequest.Builder request =
        ReadJobOutputRequest.newBuilder().setStderr(stderr).setFollow(follow);
    RetryRule rule = follow ? RetryRule.FOLLOWING : RetryRule.BRIEF;
    client.retrying(
        rule,
        () ->
            client.http.stream(
                path(id) + "/output" + HttpTransport.query(request.build()),
                follow,
                body -> {
                  byte[] buffer = new byte[1 << 16];
                  for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                    sink.accept(Arrays.copyOf(buffer, count));
                    request.setOffset(request.getOffset() + count);
                  }
                  return request.getOffset();
                }));
  }

  private Job act(RetryRule rule, String id, String verb) {
    return call(rule, "POST", path(id) + ":" + verb, Empty.getDefaultInstance());
  }

  private Job call(RetryRule rule, String verb, String target, @Nullable Message request) {
    return client.call(rule, verb, target, request, Job.getDefaultInstance());
  }

  private String path(String id) {
    return "/v1/jobs/" + HttpTransport.segment(number(id));
  }

  /** The job's own number for a component such as "12+1", and any other id as it is. */
  public String number(String id) {
    return JobRef.component(id)
        .map(
            named -> {
              Job leader = get(named.getKey(), JobView.JOB_VIEW_BRIEF);
              if (leader.getComponent().getOffset() > 0
                  || named.getValue() >= Math.max(1, leader.getComponent().getCount())) {
                throw new SyntaxException(
                    "Invalid job id " + id + ": job " + named.getKey() + " has no such component");
              }
              return Long.toString(Long.parseLong(named.getKey()) + named.getValue());
            })
        .orElse(id);
  }
}
