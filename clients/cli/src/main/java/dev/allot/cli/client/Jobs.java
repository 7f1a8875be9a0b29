package dev.allot.cli.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import com.google.protobuf.FieldMask;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.FieldMaskUtil;
import dev.allot.api.v1.BatchControlJobsRequest;
import dev.allot.api.v1.BatchControlJobsResponse;
import dev.allot.api.v1.GetJobRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.api.v1.ReadJobOutputRequest;
import dev.allot.api.v1.SignalJobRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.TestJobResponse;
import dev.allot.cli.shell.OutputClosedException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TerminalFilter;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.Selection;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The job calls, each tried again for as long as suits it. */
public final class Jobs {
  private static final int PAGE_SIZE = 10_000;

  /** Keeps an address under the 8 KiB that servers take. */
  private static final int IDS_PER_REQUEST = 200;

  private final Shell shell;
  private final Http http;

  public Jobs(Shell shell) {
    this.shell = shell;
    http = new Http(shell.environment());
  }

  /** The user whom the token names. */
  public String me() {
    return http.subject();
  }

  /** A request without an id gets one, so that it can be sent again without running twice. */
  public Job submit(SubmitJobRequest request) {
    SubmitJobRequest named =
        request.getRequestId().isEmpty()
            ? request.toBuilder().setRequestId(UUID.randomUUID().toString()).build()
            : request;
    return call(RetryPolicy.SUBMISSION, "POST", "/v1/jobs", named);
  }

  public Job test(SubmitJobRequest request) {
    return RetryPolicy.BRIEF
        .call(
            shell,
            () -> http.call("POST", "/v1/jobs:test", request, TestJobResponse.getDefaultInstance()))
        .getJob();
  }

  public BatchControlJobsResponse control(BatchControlJobsRequest request) {
    // Said twice, it could catch jobs that were submitted in between.
    RetryPolicy retryPolicy =
        request.getValidateOnly() ? RetryPolicy.BRIEF : RetryPolicy.AT_MOST_ONCE;
    return retryPolicy.call(
        shell,
        () ->
            http.call(
                "POST",
                "/v1/jobs:batchControl",
                request,
                BatchControlJobsResponse.getDefaultInstance()));
  }

  public Job get(String id, JobView view) {
    return call(
        RetryPolicy.BRIEF,
        "GET",
        path(id) + Http.query(GetJobRequest.newBuilder().setView(view).build()),
        null);
  }

  public ListJobsResponse page(ListJobsRequest request) {
    return RetryPolicy.BRIEF.call(
        shell,
        () ->
            http.call(
                "GET",
                "/v1/jobs" + Http.query(request),
                null,
                ListJobsResponse.getDefaultInstance()));
  }

  /** Every job that is chosen, by id, with arrays as {@link ArrayRows}. */
  public List<Job> all(Selection selection) {
    Map<String, Job> jobs = new LinkedHashMap<>();
    List<String> ids = selection.request().getIdsList();
    for (int from = 0;
        !selection.matchesNothing() && from < Math.max(1, ids.size());
        from += IDS_PER_REQUEST) {
      ListJobsRequest.Builder request =
          selection.request().toBuilder()
              .setPageSize(PAGE_SIZE)
              .clearIds()
              .addAllIds(ids.subList(from, Math.min(ids.size(), from + IDS_PER_REQUEST)));
      for (ListJobsResponse page : pages(request)) {
        page.getJobsList().stream()
            .filter(selection::keeps)
            .forEach(job -> jobs.put(job.getId(), job));
      }
    }
    return ArrayRows.of(List.copyOf(jobs.values()), selection);
  }

  /** A page after the first is parsed on another thread, while the scheduler makes the next. */
  private List<ListJobsResponse> pages(ListJobsRequest.Builder request) {
    ListJobsResponse first = page(request.build());
    if (first.getNextPageToken().isEmpty()) {
      return List.of(first);
    }
    List<CompletableFuture<ListJobsResponse>> pages =
        new ArrayList<>(List.of(CompletableFuture.completedFuture(first)));
    for (List<ByteString> token = List.of(first.getNextPageTokenBytes()); !token.isEmpty(); ) {
      String target = "/v1/jobs" + Http.query(request.setPageTokenBytes(token.getFirst()).build());
      Empty unread =
          RetryPolicy.BRIEF.call(
              shell, () -> http.call("GET", target, null, Empty.getDefaultInstance()));
      pages.add(pages.getLast().thenApplyAsync(_ -> parse(unread)));
      token =
          unread
              .getUnknownFields()
              .getField(ListJobsResponse.NEXT_PAGE_TOKEN_FIELD_NUMBER)
              .getLengthDelimitedList();
    }
    return pages.stream().map(CompletableFuture::join).toList();
  }

  private static ListJobsResponse parse(Empty unread) {
    try {
      return ListJobsResponse.parseFrom(unread.toByteArray());
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Job update(Job job, FieldMask mask) {
    return call(
        RetryPolicy.BRIEF,
        "PATCH",
        path(job.getId()) + "?updateMask=" + Http.escape(FieldMaskUtil.toJsonString(mask)),
        job);
  }

  public Job cancel(String id) {
    return call(RetryPolicy.BRIEF, "POST", path(id) + ":cancel", Empty.getDefaultInstance());
  }

  public Job hold(String id) {
    return call(RetryPolicy.BRIEF, "POST", path(id) + ":hold", Empty.getDefaultInstance());
  }

  public Job release(String id) {
    return call(RetryPolicy.BRIEF, "POST", path(id) + ":release", Empty.getDefaultInstance());
  }

  public Job requeue(String id) {
    return call(
        RetryPolicy.AT_MOST_ONCE, "POST", path(id) + ":requeue", Empty.getDefaultInstance());
  }

  public Job suspend(String id) {
    return call(
        RetryPolicy.AT_MOST_ONCE, "POST", path(id) + ":suspend", Empty.getDefaultInstance());
  }

  public Job resume(String id) {
    return call(RetryPolicy.AT_MOST_ONCE, "POST", path(id) + ":resume", Empty.getDefaultInstance());
  }

  public Job signal(String id, String signal, boolean scriptOnly, boolean stepsOnly) {
    return call(
        RetryPolicy.AT_MOST_ONCE,
        "POST",
        path(id) + ":signal",
        SignalJobRequest.newBuilder()
            .setSignal(signal)
            .setScriptOnly(scriptOnly)
            .setStepsOnly(stepsOnly)
            .build());
  }

  /** The job once it has ended. The watch only tells when to look, so no event can be missed. */
  Job awaitEnd(String id) {
    return RetryPolicy.FOLLOWING.call(
        shell,
        () -> {
          Job job = http.call("GET", path(id), null, Job.getDefaultInstance());
          if (!JobFacts.hasEnded(job)) {
            http.stream(
                "/v1/jobs:watch?jobIds=" + Http.escape(id),
                false,
                events -> events.transferTo(OutputStream.nullOutputStream()));
            job = http.call("GET", path(id), null, Job.getDefaultInstance());
          }
          if (!JobFacts.hasEnded(job)) {
            throw ApiException.unanswered(true, "the watch on job " + id + " broke off");
          }
          return job;
        });
  }

  /**
   * Prints a job's output. After an outage it goes on from the byte where it broke off.
   *
   * @param raw whether even a terminal gets every byte as it is
   */
  public void printOutput(String id, boolean stderr, boolean follow, boolean raw) {
    OutputStream sink =
        !raw && shell.onTerminal().getAsBoolean() ? new TerminalFilter(shell.out()) : shell.out();
    ReadJobOutputRequest.Builder request =
        ReadJobOutputRequest.newBuilder().setStderr(stderr).setFollow(follow);
    RetryPolicy retryPolicy = follow ? RetryPolicy.FOLLOWING : RetryPolicy.BRIEF;
    retryPolicy.call(
        shell,
        () ->
            http.stream(
                path(id) + "/output" + Http.query(request.build()),
                follow,
                body -> {
                  byte[] buffer = new byte[1 << 16];
                  for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                    sink.write(buffer, 0, count);
                    if (shell.out().checkError()) {
                      throw new OutputClosedException();
                    }
                    request.setOffset(request.getOffset() + count);
                  }
                  return request.getOffset();
                }));
  }

  private Job call(RetryPolicy retryPolicy, String verb, String target, @Nullable Message request) {
    return retryPolicy.call(
        shell, () -> http.call(verb, target, request, Job.getDefaultInstance()));
  }

  private static String path(String id) {
    return "/v1/jobs/" + Http.step(id);
  }
}
