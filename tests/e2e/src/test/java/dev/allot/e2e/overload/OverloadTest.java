package dev.allot.e2e.overload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.util.Durations;
import com.google.rpc.RetryInfo;
import dev.allot.api.v1.BatchSubmitJobsRequest;
import dev.allot.api.v1.GetIdentityRequest;
import dev.allot.api.v1.GetJobRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.TokenServiceGrpc;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import dev.allot.testing.Waiting;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Every input past a limit, sent to one cluster with a heap of 512 MB. Times are only printed. */
@Tag("faults")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OverloadTest {
  private static final String HOSTS = "n[1-999999999]";
  private static final String SCRIPT = "'script': '#!/bin/sh\\ntrue'";
  private static final int MIB = 1 << 20;
  private static final int GIB = 1 << 30;
  private static final int CALLS = 16;
  private static final int CONNECTIONS = 200;
  private static final String OPTIONS =
      """
      -Xmx512m -XX:+ExitOnOutOfMemoryError -Dallot.history.retention=1m
      -Dallot.limits.requests-per-second=20 -Dallot.limits.request-burst=300
      -Dallot.limits.calls-per-user=%d -Dallot.limits.streams-per-user=3 -Dallot.limits.connections=%d
      -Dallot.limits.upload-time=8s -Dallot.scheduler.max-active-jobs-per-user=10
      """
          .formatted(CALLS, CONNECTIONS);
  private static final MethodDescriptor.Marshaller<byte[]> BYTES =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] value) {
          return new ByteArrayInputStream(value);
        }

        @Override
        public byte[] parse(InputStream stream) {
          return new byte[0];
        }
      };

  private Path folder;
  private String database;
  private JdbcClient jdbc;
  private Up up;
  private Client bystander;
  private int users;

  @BeforeAll
  void start() throws Exception {
    folder = Scratch.folder("overload");
    database = TestDatabases.create();
    jdbc = JdbcClient.create(new DriverManagerDataSource(database + "&currentSchema=scheduler"));
    launch();
    bystander = up.admin.as("bystander", Role.ROLE_USER);
  }

  @AfterEach
  void anotherUserIsServed() throws Exception {
    String id = bystander.submit(held("true"));
    assertThat(bystander.call("POST", "jobs/" + id + ":cancel", "")).contains("CANCELLED");
  }

  @AfterAll
  void stop() {
    up.close();
  }

  static Stream<Arguments> pastALimit() {
    String job = "POST jobs";
    return Stream.of(
        Arguments.of(
            "nodeList", job, job("'resources': {'nodeList': '" + HOSTS + "'}"), "1,000,000"),
        Arguments.of(
            "excludedNodes",
            job,
            job("'resources': {'excludedNodes': '" + HOSTS + "'}"),
            "1,000,000"),
        Arguments.of(
            "a shorter nodeList", job, job("'resources': {'nodeList': 'n[1-999999]'}"), "100,000"),
        Arguments.of(
            "--nodelist", job, "{'script': '#!/bin/sh\\n#SBATCH -w " + HOSTS + "'}", "1,000,000"),
        Arguments.of(
            "--exclude",
            "POST jobs:test",
            "{'script': '#!/bin/sh\\n#SBATCH -x " + HOSTS + "'}",
            "1,000,000"),
        Arguments.of(
            "a partition",
            "POST partitions",
            "{'name': 'p', 'nodes': '" + HOSTS + "'}",
            "1,000,000"),
        Arguments.of(
            "a reservation",
            "POST reservations",
            "{'name': 'r', 'maintenance': true, 'startTime': '2100-01-01T00:00:00Z', 'duration': '3600s', 'nodes': '"
                + HOSTS
                + "'}",
            "1,000,000"),
        Arguments.of(
            "a switch",
            "PUT topology",
            "{'tree': {'switches': [{'name': 's', 'nodes': '" + HOSTS + "'}]}}",
            "1,000,000"),
        Arguments.of(
            "a switch's switches",
            "PUT topology",
            "{'tree': {'switches': [{'name': 's', 'switches': '" + HOSTS + "'}]}}",
            "1,000,000"),
        Arguments.of(
            "a block",
            "PUT topology",
            "{'blocks': {'blocks': [{'name': 'b', 'nodes': '" + HOSTS + "'}]}}",
            "1,000,000"),
        Arguments.of(
            "a grid",
            "PUT topology",
            "{'grid': {'sizes': [2, 2], 'nodes': '" + HOSTS + "'}}",
            "1,000,000"),
        Arguments.of("deep JSON", job, "[".repeat(30 * MIB), "32 levels"),
        Arguments.of(
            "tiny tokens",
            "POST jobs:batchSubmit",
            "{'requests': [" + "{},".repeat(10 * MIB) + "{}]}",
            "limit"),
        Arguments.of(
            "one huge text", job, "{'script': '" + "#".repeat(31 * MIB) + "'}", "huge text"),
        Arguments.of(
            "a script", job, "{'script': '#!/bin/sh\\n" + "#".repeat(4 * MIB) + "'}", "4 MiB"),
        Arguments.of(
            "an environment", job, job("'environment': {'A': '" + "a".repeat(MIB) + "'}"), "1 MiB"),
        Arguments.of("an array's index", job, job("'array': '1-999999999'"), "4,000,000"),
        Arguments.of("an array's size", job, job("'array': '1-2000000'"), "1,000,001"),
        Arguments.of("an array's ranges", job, job("'array': '0-1999999:4,1-1999999:4'"), "65,536"),
        Arguments.of(
            "dependencies",
            job,
            job("'dependency': 'afterok" + ":1".repeat(10_001) + "'"),
            "10,000"),
        Arguments.of("a batch", "POST jobs:batchSubmit", batch(1001, job("'hold': true")), "1,000"),
        Arguments.of(
            "a batch of host lists",
            "POST jobs:batchSubmit",
            batch(1000, job("'resources': {'nodeList': 'n[1-100000]'}")),
            "memory"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pastALimit")
  void anInputPastItsLimitIsRefused(String what, String call, String body, String named)
      throws Exception {
    HttpResponse<String> answer = http(up.admin, what, call, body);

    assertThat(answer.body()).contains(named);
    assertThat(answer.statusCode()).isEqualTo(400);
  }

  @Test
  void anUpdateTakesNoHugeHostListAndAPageIsCutToSize() throws Exception {
    Client user = newUser();
    String id = user.submit(held("true"));

    assertThat(
            http(
                    user,
                    "nodeList in an update",
                    "PATCH jobs/" + id,
                    "{'resources': {'nodeList': '" + HOSTS + "'}}")
                .body())
        .contains("1,000,000");
    assertThat(http(user, "a page of two billion", "GET jobs?pageSize=2000000000", "").statusCode())
        .isEqualTo(200);
    assertThat(http(user, "a negative page", "GET jobs?pageSize=-1", "").body()).contains("10,000");
  }

  @Test
  void aGigabyteIsRefusedHoweverItComes() throws Exception {
    Client user = newUser();
    Client nobody = new Client(user.url(), user.channel(), "not-a-token");

    assertThat(timed("1 GB", () -> post(user, GIB, GIB))).isEqualTo(413);
    assertThat(timed("1 GB, chunked", () -> post(user, -1, GIB))).isEqualTo(413);
    assertThat(timed("1 GB, bad token", () -> post(nobody, GIB, GIB))).isEqualTo(413);
    assertThat(timed("1 GB, chunked, bad token", () -> post(nobody, -1, GIB))).isEqualTo(401);
    assertThat(timed("30 MiB announced, bad token", () -> post(nobody, 30 * MIB, 0)))
        .isEqualTo(401);
  }

  @Test
  void aMessageOverGrpcIsWeighedBeforeItIsParsed() throws Exception {
    Client user = newUser();
    byte[] empties = "\n\0".repeat(15 * MIB).getBytes(UTF_8);
    byte[] tooLong = new byte[40 * MIB];
    String method = "allot.v1.JobService/BatchSubmitJobs";

    assertThat(
            timed("gRPC, 15 million empty jobs", () -> grpc(user, method, empties, null))
                .getDescription())
        .contains("memory");
    assertThat(
            timed("gRPC, the same in gzip", () -> grpc(user, method, empties, "gzip"))
                .getDescription())
        .contains("memory");
    assertThat(timed("gRPC, 40 MiB", () -> grpc(user, method, tooLong, null)).getDescription())
        .contains("exceeds maximum size");
    assertThat(
            timed(
                    "gRPC, 30 MiB to the health check",
                    () -> grpc(user, "grpc.health.v1.Health/Check", empties, null))
                .getDescription())
        .contains("health check");
  }

  @Test
  void manyLargeRequestsAtOnceAreServedOrToldToWait() throws Exception {
    List<Callable<Status.Code>> calls = new ArrayList<>();
    for (int sender = 0; sender < 4; sender++) {
      Client user = newUser();
      BatchSubmitJobsRequest.Builder batch = BatchSubmitJobsRequest.newBuilder();
      for (int job = 0; job < 7; job++) {
        batch.addRequests(
            held("# " + sender + job + "x".repeat(4 * MIB - 100)).setRequestId("large" + job));
      }
      byte[] bytes = batch.build().toByteArray();
      for (int copy = 0; copy < 3; copy++) {
        calls.add(() -> grpc(user, "allot.v1.JobService/BatchSubmitJobs", bytes, null).getCode());
        for (long length : List.of(30L * MIB, -1L)) {
          calls.add(
              () ->
                  switch (post(user, length, 30 * MIB)) {
                    // Blanks are no job, and were read to their end.
                    case 400 -> Status.Code.OK;
                    case 408 -> Status.Code.DEADLINE_EXCEEDED;
                    case 429 -> Status.Code.RESOURCE_EXHAUSTED;
                    default -> Status.Code.UNKNOWN;
                  });
        }
      }
    }
    List<Status.Code> codes = new ArrayList<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<Status.Code>> answers = calls.stream().map(threads::submit).toList();
      timed("a bystander's job amid 36 requests of 30 MiB", () -> bystander.submit(held("true")));
      for (Future<Status.Code> answer : answers) {
        codes.add(answer.get());
      }
    }

    assertThat(codes)
        .contains(Status.Code.RESOURCE_EXHAUSTED)
        .isSubsetOf(Status.Code.OK, Status.Code.RESOURCE_EXHAUSTED, Status.Code.DEADLINE_EXCEEDED);
    Waiting.await().until(() -> calls.getFirst().call() == Status.Code.OK);
  }

  @Test
  void aSenderWhoStallsHoldsOnlyTheirShareAndNotForLong() throws Exception {
    Client user = newUser();
    Client other = newUser();
    try (RawRequest first = new RawRequest(user, "POST /v1/jobs", 30 * MIB);
        RawRequest second = new RawRequest(user, "POST /v1/jobs", 30 * MIB)) {
      CompletableFuture<Status> unfinished =
          unfinished(other, held("#".repeat(MIB)).build().toByteArray());
      String script = "#".repeat(MIB);
      String id = other.submit(held(script));
      assertThat(other.call("GET", "jobs/" + id + "?view=JOB_VIEW_FULL", "").contains(script))
          .isTrue();
      assertThat(
              other
                  .jobs()
                  .getJob(
                      GetJobRequest.newBuilder().setId(id).setView(JobView.JOB_VIEW_FULL).build())
                  .getScript()
                  .length())
          .isGreaterThan(MIB);

      assertThat(List.of(first.status(), second.status())).containsExactlyInAnyOrder(408, 429);
      assertThat(unfinished.get().getDescription()).contains("took over 8 s");
    }
    Waiting.await().until(() -> post(user, 30 * MIB, 30 * MIB) == 400);
    assertThat(refusals("upload_time")).isGreaterThanOrEqualTo(2);
  }

  @Test
  void aFloodIsToldHowLongToWait() throws Exception {
    Client user = newUser();
    StatusRuntimeException refusal = null;
    while (refusal == null) {
      try {
        user.stub(TokenServiceGrpc::newBlockingStub)
            .getIdentity(GetIdentityRequest.getDefaultInstance());
      } catch (StatusRuntimeException e) {
        refusal = e;
      }
    }
    HttpResponse<String> answer;
    do {
      answer = http(user, "past the rate", "GET identity", "");
    } while (answer.statusCode() == 200);

    assertThat(refusal)
        .hasMessageStartingWith("RESOURCE_EXHAUSTED: You are making more than 20 calls");
    assertThat(
            Durations.toNanos(
                StatusProto.fromThrowable(refusal)
                    .getDetails(0)
                    .unpack(RetryInfo.class)
                    .getRetryDelay()))
        .isBetween(1L, 50_000_000L);
    assertThat(answer.statusCode()).isEqualTo(429);
    assertThat(answer.headers().firstValue("Retry-After")).hasValue("1");
    assertThat(refusals("rate")).isGreaterThanOrEqualTo(2);
  }

  @Test
  void callsInProgressHaveALimit() throws Exception {
    Client user = newUser();
    try (Context.CancellableContext calls = Context.current().withCancellation()) {
      List<CompletableFuture<Status>> ends =
          calls.call(
              () -> Stream.generate(() -> unfinished(user, new byte[0])).limit(CALLS + 1).toList());

      assertThat(CompletableFuture.anyOf(ends.toArray(CompletableFuture<?>[]::new)).get())
          .asString()
          .contains("16 calls in progress");
      assertThat(http(user, "past the calls in progress", "GET jobs", "").statusCode())
          .isEqualTo(429);
      anotherUserIsServed();
    }
    Waiting.await().until(() -> user.http("GET", "/v1/jobs", "").statusCode() == 200);
  }

  @Test
  void streamsHaveALimit() throws Exception {
    Client user = newUser();
    try (RawRequest first = watch(user);
        RawRequest second = watch(user);
        RawRequest third = watch(user)) {
      assertThat(List.of(first.status(), second.status(), third.status())).containsOnly(200);

      assertThat(
              http(user, "past the streams", "GET jobs:watch", "")
                  .headers()
                  .firstValue("Retry-After"))
          .hasValue("5");
      assertThat(watch(bystander).finish()).isEqualTo(200);
    }
    Waiting.await().until(() -> watch(user).finish() == 200);
  }

  @Test
  void activeJobsHaveALimit() throws Exception {
    Client user = newUser();
    user.call("POST", "jobs:batchSubmit", batch(10, job("'hold': true")));

    HttpResponse<String> answer =
        http(user, "past the active jobs", "POST jobs", job("'hold': true"));

    assertThat(answer.statusCode()).isEqualTo(429);
    assertThat(answer.body()).contains("may have 10");
  }

  @Test
  void connectionsOverGrpcHaveALimit() throws Exception {
    URI address = URI.create("//" + up.shell(folder, "echo $ALLOT_GRPC"));
    List<Socket> sockets = new ArrayList<>();
    try {
      while (sockets.size() <= CONNECTIONS) {
        sockets.add(new Socket(address.getHost(), address.getPort()));
        // HTTP/2's preface, and empty settings.
        sockets
            .getLast()
            .getOutputStream()
            .write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0".getBytes(UTF_8));
      }
      Waiting.await().until(() -> refusals("connections") > 0);
    } finally {
      for (Socket socket : sockets) {
        socket.close();
      }
    }
    Waiting.await()
        .until(
            () -> {
              ManagedChannel fresh =
                  Grpc.newChannelBuilder(
                          address.getAuthority(), InsecureChannelCredentials.create())
                      .build();
              try {
                return new Client(bystander.url(), fresh, bystander.token())
                    .node("n1")
                    .getName()
                    .equals("n1");
              } finally {
                fresh.shutdownNow();
              }
            });
  }

  /** Last, because it restarts the cluster. Rows are aged, which takes less than waiting would. */
  @Test
  @Order(Integer.MAX_VALUE)
  void oldJobsGoAndNothingThatIsStillNeededGoesWithThem() throws Exception {
    Client api = up.admin;
    String cursor = api.jobs().listJobs(ListJobsRequest.getDefaultInstance()).getWatchCursor();
    String parent = api.awaitEnd(api.submit(Client.script(folder, "echo shared"))).getId();
    String child = api.submit(held("echo shared").setDependency("afterok:" + parent));
    String array = api.submit(held("echo array").setArray("1-2"));
    api.call("POST", "jobs/" + array + "_1:release", "");
    String task = api.awaitEnd(array + "_1").getId();
    String last = api.awaitEnd(api.submit(Client.script(folder, "echo alone"))).getId();
    long lastChange = number("SELECT max(id) FROM job_changes");
    String script = "SELECT count(*) FROM contents WHERE position('echo alone' IN data) > 0";
    assertThat(number(script)).isEqualTo(1);

    jdbc.sql("UPDATE jobs SET end_millis = 1 WHERE end_millis IS NOT NULL").update();
    Waiting.await().until(() -> number(script) == 0);

    assertThatThrownBy(() -> api.job(parent)).hasMessageStartingWith("NOT_FOUND");
    assertThat(number("SELECT count(*) FROM job_changes WHERE job_id NOT IN (SELECT id FROM jobs)"))
        .isZero();
    assertThat(api.job(task).getState()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    assertThat(api.http("GET", "/v1/jobs:watch?cursor=" + cursor, "").body())
        .contains("removed from history");
    Waiting.await()
        .until(() -> api.call("GET", "charges?jobId=" + last, "").contains(Product.USER));

    up.close();
    launch();
    bystander = new Client(up.admin.url(), up.admin.channel(), bystander.token());
    String again = up.admin.submit(Client.script(folder, "echo alone"));
    up.admin.call("POST", "jobs/" + child + ":release", "");

    assertThat(Long.parseLong(again)).isGreaterThan(Long.parseLong(last));
    assertThat(number("SELECT min(id) FROM job_changes WHERE job_id = " + again))
        .isGreaterThan(lastChange);
    assertThat(List.of(up.admin.awaitEnd(again), up.admin.awaitEnd(child)))
        .extracting(Job::getState)
        .containsOnly(JobState.JOB_STATE_COMPLETED);

    // The same again, now that the leader remembers having stored it.
    jdbc.sql("UPDATE jobs SET end_millis = 1 WHERE end_millis IS NOT NULL").update();
    Waiting.await().until(() -> number(script) == 0);
    assertThat(up.admin.awaitEnd(up.admin.submit(Client.script(folder, "echo alone"))).getState())
        .isEqualTo(JobState.JOB_STATE_COMPLETED);
  }

  private void launch() throws IOException {
    up =
        new Up(
            Product.HOME.resolve("allot"),
            folder,
            Map.of("ALLOT_JAVA_OPTIONS", OPTIONS),
            "--database-url=" + database);
  }

  private Client newUser() {
    users++;
    return up.admin.as("user" + users, Role.ROLE_USER);
  }

  private SubmitJobRequest.Builder held(String body) {
    return Client.script(folder, body).setHold(true);
  }

  private long number(String query) {
    return jdbc.sql(query).query(Long.class).single();
  }

  private double refusals(String limit) throws Exception {
    String url =
        Pattern.compile("Metrics +(\\S+)")
            .matcher(up.process.output())
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    return new Client(url, up.admin.channel(), "")
        .http("GET", "", "")
        .body()
        .lines()
        .filter(line -> line.startsWith("allot_refusals_total{limit=\"" + limit + "\""))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private static String job(String fields) {
    return "{" + SCRIPT + ", " + fields + "}";
  }

  private static String batch(int count, String job) {
    return "{'requests': [" + String.join(",", Collections.nCopies(count, job)) + "]}";
  }

  private static RawRequest watch(Client client) throws IOException {
    return new RawRequest(client, "GET /v1/jobs:watch", 0);
  }

  private static int post(Client client, long length, long sent) throws IOException {
    return new RawRequest(client, "POST /v1/jobs", length).pour(sent, length < 0).finish();
  }

  private static HttpResponse<String> http(Client client, String what, String call, String body)
      throws Exception {
    String[] words = call.split(" ", 2);
    String json = body.replace('\'', '"');
    return timed(what, () -> client.http(words[0], "/v1/" + words[1], json));
  }

  private static Status grpc(Client client, String method, byte[] request, String compression) {
    try {
      ClientCalls.blockingUnaryCall(
          call(client, method, MethodDescriptor.MethodType.UNARY, compression), request);
      return Status.OK;
    } catch (StatusRuntimeException refusal) {
      return refusal.getStatus();
    }
  }

  /** A submission whose sender never says that it is all sent. */
  private static CompletableFuture<Status> unfinished(Client client, byte[] request) {
    CompletableFuture<Status> end = new CompletableFuture<>();
    ClientCall<byte[], byte[]> call =
        call(
            client,
            "allot.v1.JobService/SubmitJob",
            MethodDescriptor.MethodType.CLIENT_STREAMING,
            null);
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onClose(Status status, Metadata trailers) {
            end.complete(status);
          }
        },
        new Metadata());
    call.sendMessage(request);
    return end;
  }

  private static ClientCall<byte[], byte[]> call(
      Client client, String method, MethodDescriptor.MethodType type, String compression) {
    return client
        .channel()
        .newCall(
            MethodDescriptor.newBuilder(BYTES, BYTES)
                .setFullMethodName(method)
                .setType(type)
                .build(),
            client.jobs().getCallOptions().withCompression(compression));
  }

  private static <T> T timed(String what, Callable<T> call) throws Exception {
    long start = System.nanoTime();
    T answer = call.call();
    System.out.printf("Answered in %5d ms: %s%n", (System.nanoTime() - start) / 1_000_000, what);
    return answer;
  }
}
