package dev.allot.benchmarks.suites;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.BatchControlJobsRequest;
import dev.allot.api.v1.BatchSubmitJobsRequest;
import dev.allot.api.v1.CancelJobRequest;
import dev.allot.api.v1.GetJobRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobAction;
import dev.allot.api.v1.JobServiceGrpc;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.PlanJobRequest;
import dev.allot.api.v1.ReadJobOutputRequest;
import dev.allot.api.v1.ReleaseJobRequest;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.UpdateJobRequest;
import dev.allot.api.v1.WatchJobsRequest;
import dev.allot.benchmarks.rig.Harness;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The heaviest loads that one ordinary user is known to be able to cause within the limits. */
record HeavyLoads(JobServiceGrpc.JobServiceBlockingStub jobs, Path output) {
  private static final int BATCH = 1000;
  private static final int CLIENTS = 16;

  /** Fills the queue or opens streams, and returns what the user does while the other is timed. */
  interface Load {
    Work prepare() throws Exception;
  }

  /** Goes on at least while it is wanted. */
  interface Work {
    void run(BooleanSupplier wanted) throws Exception;
  }

  SequencedMap<String, Load> all() {
    SequencedMap<String, Load> loads = new LinkedHashMap<>();
    loads.put("singleton_20k", () -> namesakes(20_000));
    loads.put("singleton_200k", () -> namesakes(200_000));
    loads.put(
        "aftercorr_5",
        () ->
            dependents(
                41,
                5,
                parent ->
                    blocked()
                        .setHold(true)
                        .setArray("0-999999")
                        .setDependency("aftercorr:" + parent)));
    loads.put(
        "aftercorr_50",
        () ->
            dependents(
                410,
                50,
                parent ->
                    blocked()
                        .setHold(true)
                        .setArray("0-999999")
                        .setDependency("aftercorr:" + parent)));
    loads.put(
        "afterok_20k",
        () -> dependents(100, 20_000, parent -> blocked().setDependency("afterok:" + parent)));
    loads.put(
        "afterok_200k",
        () -> dependents(100, 200_000, parent -> blocked().setDependency("afterok:" + parent)));
    loads.put("mail", this::mail);
    loads.put("outputs", this::outputs);
    loads.put("watches", this::watches);
    loads.put("long_dependencies", this::longDependencies);
    loads.put("shapes_50k", () -> shapes(50_000));
    loads.put("shapes_500k", () -> shapes(500_000));
    loads.put("batches", () -> hammering(() -> submit(BATCH, _ -> blocked().setHold(true))));
    loads.put(
        "lists",
        () ->
            behind(
                () ->
                    jobs.listJobs(
                        ListJobsRequest.newBuilder()
                            .addStates(JobState.JOB_STATE_PENDING)
                            .setPageSize(5000)
                            .build())));
    loads.put(
        "searches",
        () -> behind(() -> jobs.listJobs(ListJobsRequest.newBuilder().addQos("none").build())));
    loads.put(
        "plans",
        () -> behind(() -> jobs.planJob(PlanJobRequest.newBuilder().setJob(blocked()).build())));
    loads.put(
        "holds",
        () ->
            behind(
                () -> {
                  controlAll(JobAction.JOB_ACTION_HOLD);
                  controlAll(JobAction.JOB_ACTION_RELEASE);
                }));
    return loads;
  }

  static SubmitJobRequest.Builder job(String command) {
    return SubmitJobRequest.newBuilder()
        .setScript("#!/bin/sh\n" + command + "\n")
        .setWorkDir("/")
        .setStdoutPath("/dev/null")
        .setLoginEnvironment(false)
        .setTimeLimit(Durations.fromMinutes(10));
  }

  void cancelAll() {
    controlAll(JobAction.JOB_ACTION_CANCEL);
  }

  private void controlAll(JobAction action) {
    jobs.batchControlJobs(
        BatchControlJobsRequest.newBuilder().setAction(action).setAll(true).build());
  }

  /** It needs two nodes, and one is free. */
  private static SubmitJobRequest.Builder blocked() {
    return job("true").setResources(ResourceRequest.newBuilder().setNodes(2));
  }

  /** The update makes the job before the last wait for the whole chain. */
  private Work namesakes(int count) {
    String last = submit(count, _ -> blocked().setName("same").setDependency("singleton"));
    Job change =
        Job.newBuilder()
            .setId(Long.toString(Long.parseLong(last) - 1))
            .setDependency("singleton")
            .build();
    return hammering(() -> jobs.updateJob(UpdateJobRequest.newBuilder().setJob(change).build()));
  }

  /**
   * The parent's tasks end one after another over ten seconds, and then all dependents are let in.
   */
  private Work dependents(int tasks, int count, Function<String, SubmitJobRequest.Builder> each) {
    String parent =
        jobs.submitJob(job("true").setArray("1-" + tasks).setHold(true).build()).getId();
    String last = submit(count, _ -> each.apply(parent));
    return _ -> {
      for (int task = 1; task <= tasks; task++) {
        jobs.releaseJob(ReleaseJobRequest.newBuilder().setId(parent + "_" + task).build());
        Thread.sleep(10_000 / tasks);
      }
      Harness.await(
          "the dependents",
          200,
          () ->
              jobs.getJob(GetJobRequest.newBuilder().setId(last).build())
                  .getUnmetDependency()
                  .isEmpty());
    };
  }

  /** As many jobs of 10,000 terms as a user may have, while one parent after another ends. */
  private Work longDependencies() {
    long last = Long.parseLong(submit(10_000, _ -> blocked().setHold(true)));
    String all =
        LongStream.rangeClosed(last - 9999, last)
            .mapToObj(Long::toString)
            .collect(Collectors.joining(":", "afterany:", ""));
    for (int job = 0; job < 100; job++) {
      jobs.submitJob(blocked().setDependency(all).build());
    }
    return wanted -> {
      for (long parent = last; wanted.getAsBoolean() && parent > last - 10_000; parent--) {
        jobs.cancelJob(CancelJobRequest.newBuilder().setId(Long.toString(parent)).build());
      }
    };
  }

  private Work shapes(int count) {
    submitShapes(count);
    return _ -> {};
  }

  private void submitShapes(int count) {
    submit(
        count,
        number ->
            blocked()
                .setTimeLimit(Durations.fromMinutes(1 + number % 1000))
                .setResources(
                    ResourceRequest.newBuilder()
                        .setNodes(2)
                        .setMemoryPerNodeMib(1 + number / 1000)));
  }

  private Work mail() {
    submit(
        10_000, number -> blocked().setHold(true).setMailType("ALL").setMailUser("box" + number));
    return _ -> cancelAll();
  }

  private Work outputs() throws InterruptedException {
    String id =
        jobs.submitJob(
                job("echo up; sleep 600")
                    .setStdoutPath(output.resolve("followed").toString())
                    .build())
            .getId();
    Harness.await("the output", 100, () -> Files.exists(output.resolve("followed")));
    return streams(
        () ->
            jobs.readJobOutput(
                ReadJobOutputRequest.newBuilder().setId(id).setFollow(true).build()));
  }

  private Work watches() {
    return streams(() -> jobs.watchJobs(WatchJobsRequest.newBuilder().addOwners("nobody").build()));
  }

  /** As many as a user may have. They are opened in the caller's context, and end with it. */
  private static Work streams(Runnable open) {
    IntStream.range(0, 500).forEach(_ -> open.run());
    return _ -> {};
  }

  private Work behind(Runnable call) {
    submitShapes(50_000);
    return hammering(call);
  }

  private static Work hammering(Runnable call) {
    return wanted ->
        Harness.together(
            CLIENTS,
            _ -> {
              while (wanted.getAsBoolean()) {
                try {
                  call.run();
                } catch (StatusRuntimeException refusal) {
                  if (refusal.getStatus().getCode() != Status.Code.RESOURCE_EXHAUSTED) {
                    throw refusal;
                  }
                  Thread.sleep(100);
                }
              }
            });
  }

  /** Returns the last one's id. */
  private String submit(int count, IntFunction<SubmitJobRequest.Builder> each) {
    String last = "";
    for (int first = 0; first < count; first += BATCH) {
      BatchSubmitJobsRequest.Builder batch = BatchSubmitJobsRequest.newBuilder();
      IntStream.range(first, Math.min(count, first + BATCH))
          .mapToObj(each)
          .forEach(batch::addRequests);
      last = jobs.batchSubmitJobs(batch.build()).getJobsList().getLast().getId();
    }
    return last;
  }
}
