package dev.allot.benchmarks.suites;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.ExplainJobRequest;
import dev.allot.api.v1.GetJobRequest;
import dev.allot.api.v1.JobServiceGrpc;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.Results;
import io.grpc.Context;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Times one user's calls while another does their worst. Three of the four nodes are full, the
 * timed user has a job that waits for all four, and each job that they submit runs on the free one.
 */
public final class NeighboursSuite {
  private static final List<String> USERS = List.of("daemon", "bin", "sys");
  private static final int SAMPLES = 100;
  private static final int WHY_EVERY = 5;
  private static final long PAUSE_MILLIS = 100;

  private final JobServiceGrpc.JobServiceBlockingStub jobs;
  private final String waiting;
  private final String ended;
  private final Results results = new Results();

  private NeighboursSuite(JobServiceGrpc.JobServiceBlockingStub jobs) throws InterruptedException {
    this.jobs = jobs;
    String first = jobs.submitJob(HeavyLoads.job("true").build()).getId();
    Harness.await(
        "a first job",
        100,
        () -> jobs.getJob(GetJobRequest.newBuilder().setId(first).build()).hasEndTime());
    this.ended = first;
    this.waiting =
        jobs.submitJob(
                HeavyLoads.job("true")
                    .setResources(ResourceRequest.newBuilder().setNodes(4))
                    .build())
            .getId();
  }

  /** Runs the loads named, or all. */
  public static void measure(Harness harness, List<String> named) throws Exception {
    AllotCluster allot =
        new AllotCluster(
            harness,
            "2g",
            List.of(
                "--allot.notices.smtp=smtp://127.0.0.1:" + unwillingMailServer(),
                "--allot.notices.mail-from=allot@example.org"));
    allot.addAgents(4, 4);
    allot.addUsers(USERS);
    allot
        .jobs(2)
        .submitJob(
            HeavyLoads.job("sleep 86400")
                .setTimeLimit(Durations.fromDays(1))
                .setResources(ResourceRequest.newBuilder().setNodeList("n[2-4]").setExclusive(true))
                .build());
    NeighboursSuite timed = new NeighboursSuite(allot.jobsApart(1));
    Path output = Files.createDirectory(harness.folder().resolve("output"));
    Files.setPosixFilePermissions(output, PosixFilePermissions.fromString("rwxrwxrwx"));
    HeavyLoads heavyLoads = new HeavyLoads(allot.jobs(0), output);
    timed.sample("warm_up", () -> true);
    timed.sample("idle", () -> true);
    for (Map.Entry<String, HeavyLoads.Load> load : heavyLoads.all().entrySet()) {
      if (named.isEmpty() || named.contains(load.getKey())) {
        timed.during(load.getKey(), load.getValue());
        timed.results.add(load.getKey() + "_heap", allot.liveHeapMib("scheduler"), "MiB");
        timed.results.print();
        heavyLoads.cancelAll();
      }
    }
  }

  private void during(String name, HeavyLoads.Load load) throws Exception {
    AtomicBoolean wanted = new AtomicBoolean(true);
    try (Context.CancellableContext streams = Context.current().withCancellation()) {
      HeavyLoads.Work work = streams.call(load::prepare);
      FutureTask<Void> running =
          new FutureTask<>(
              () -> {
                work.run(wanted::get);
                return null;
              });
      Thread.ofPlatform().start(running);
      sample(
          name,
          () -> {
            wanted.set(false);
            return running.isDone();
          });
      running.get();
    }
  }

  /** Takes its samples, and then more until the load is over. */
  private void sample(String name, BooleanSupplier over) throws InterruptedException {
    Map<String, List<Double>> millis = new LinkedHashMap<>();
    ListJobsRequest own =
        ListJobsRequest.newBuilder()
            .addOwners(USERS.get(1))
            .addAllStates(List.of(JobState.JOB_STATE_PENDING, JobState.JOB_STATE_RUNNING))
            .setView(JobView.JOB_VIEW_BRIEF)
            .build();
    for (int round = 0; round < SAMPLES || !over.getAsBoolean(); round++) {
      time(millis, "submit", () -> jobs.submitJob(HeavyLoads.job("true").build()));
      time(millis, "squeue", () -> jobs.listJobs(own));
      time(millis, "ended", () -> jobs.getJob(GetJobRequest.newBuilder().setId(ended).build()));
      if (round % WHY_EVERY == 0) {
        time(
            millis,
            "why",
            () -> jobs.explainJob(ExplainJobRequest.newBuilder().setId(waiting).build()));
      }
      Thread.sleep(PAUSE_MILLIS);
    }
    millis.forEach(
        (call, times) -> {
          times.forEach(time -> results.add(name + "_" + call, time, "ms"));
          results.add(name + "_" + call + "_p95", Results.percentile(times, 95), "ms");
        });
    results.print();
  }

  private static void time(Map<String, List<Double>> millis, String call, Runnable work) {
    long began = System.nanoTime();
    work.run();
    millis.computeIfAbsent(call, _ -> new ArrayList<>()).add(1000 * Harness.secondsSince(began));
  }

  /** Starts a server that says of every address to try later, and returns its port. */
  private static int unwillingMailServer() throws IOException {
    ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              while (!server.isClosed()) {
                try (Socket client = server.accept()) {
                  PrintWriter out = new PrintWriter(client.getOutputStream(), true, UTF_8);
                  out.println("220 ready");
                  new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                      .lines()
                      .forEach(
                          line -> out.println(line.startsWith("RCPT") ? "450 later" : "250 ok"));
                } catch (IOException | UncheckedIOException failure) {
                  System.getLogger(NeighboursSuite.class.getName())
                      .log(System.Logger.Level.WARNING, failure);
                }
              }
            });
    return server.getLocalPort();
  }
}
