package dev.allot.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.HttpBody;
import com.google.protobuf.ByteString;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.JsonFormat;
import dev.allot.api.v1.CancelJobRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.UpdateJobRequest;
import dev.allot.api.v1.WatchJobsRequest;
import dev.allot.platform.limits.LimitSettings;
import dev.allot.platform.limits.MemoryBudget;
import dev.allot.platform.limits.OverloadMetrics;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;

@Timeout(30)
class RestFacadeTest {
  private static final FakeJobs JOBS = new FakeJobs();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static Server server;
  private static ManagedChannel channel;
  private static ConfigurableApplicationContext context;
  private static int port;

  @ImportAutoConfiguration({
    TomcatServletWebServerAutoConfiguration.class,
    DispatcherServletAutoConfiguration.class,
    WebMvcAutoConfiguration.class,
    ErrorMvcAutoConfiguration.class
  })
  static class WebOnly {}

  @BeforeAll
  @Timeout(120)
  static void start() throws IOException {
    String name = InProcessServerBuilder.generateName();
    server = InProcessServerBuilder.forName(name).addService(JOBS).intercept(JOBS).build().start();
    channel = InProcessChannelBuilder.forName(name).build();
    context =
        new SpringApplicationBuilder(WebOnly.class, RestConfiguration.class)
            .initializers(
                (ConfigurableApplicationContext starting) -> {
                  LimitSettings limits = new LimitSettings(1, 1, 1, 1, 0, Duration.ofMinutes(1));
                  starting.getBeanFactory().registerSingleton("publicApiChannel", channel);
                  starting.getBeanFactory().registerSingleton("limits", limits);
                  starting
                      .getBeanFactory()
                      .registerSingleton(
                          "memory",
                          new MemoryBudget(limits, new OverloadMetrics(new SimpleMeterRegistry())));
                })
            .run(
                "--server.port=0",
                "--server.address=127.0.0.1",
                "--spring.threads.virtual.enabled=true",
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn");
    port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
  }

  @AfterAll
  static void stop() {
    HTTP.shutdownNow();
    context.close();
    channel.shutdownNow();
    server.shutdownNow();
  }

  @BeforeEach
  void forget() {
    JOBS.requests.clear();
  }

  private static HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .header("Authorization", "Bearer good");
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return HTTP.send(request.build(), BodyHandlers.ofString());
  }

  /** With the content type that "curl -d" sends. */
  private static HttpResponse<String> send(String verb, String path, String body) throws Exception {
    return send(
        to(path)
            .header("Content-Type", "application/x-www-form-urlencoded")
            .method(verb, HttpRequest.BodyPublishers.ofString(body)));
  }

  private static String error(HttpResponse<String> response, int status) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    JsonNode error = Json.MAPPER.readTree(response.body()).get("error");
    assertThat(error.get("code").asInt()).isEqualTo(status);
    return error.get("message").asString();
  }

  private static String firstLine(String request) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }

  @Test
  void aUrlThatTomcatRefusesGetsAnErrorInJson() throws Exception {
    assertThat(error(send(to("/v1/jobs?names=n[1]")), 400)).contains("percent-encode");
    assertThat(error(send(to("/v1/jobs?names=" + "n".repeat(9000))), 400)).contains("8 KiB");
  }

  @Test
  void bindsABodyAsProtobufWould() throws Exception {
    String body =
        """
        {"script": "#!/bin/sh\\né=1&b", "work_dir": "/a", "timeLimit": "60s", "hold": false, "name": null, "args": ["x"], "environment": {"A": "1"},
         "resources": {"nodes": 2, "memoryPerCpuMib": "5", "gpus": {"count": 1.0, "per": "GPU_SCOPE_TASK"}}}\
        """;
    assertThat(send("POST", "/v1/jobs", "\uFEFF" + body).body()).contains("\"id\": \"7\"");
    SubmitJobRequest.Builder expected = SubmitJobRequest.newBuilder();
    JsonFormat.parser().merge(body, expected);
    assertThat(JOBS.requests).containsExactly(expected.build());
  }

  @Test
  void bindsTheQuery() throws Exception {
    assertThat(
            send(to(
                    "/v1/jobs?states=pending,JOB_STATE_RUNNING&names=a,b&names=c+d&page_size=5&newestFirst&since=1970-01-01T00:01:00Z"))
                .body())
        .contains("\"jobs\": []");
    assertThat(JOBS.requests)
        .containsExactly(
            ListJobsRequest.newBuilder()
                .addStates(JobState.JOB_STATE_PENDING)
                .addStates(JobState.JOB_STATE_RUNNING)
                .addNames("a,b")
                .addNames("c d")
                .setPageSize(5)
                .setNewestFirst(true)
                .setSince(Timestamp.newBuilder().setSeconds(60))
                .build());
  }

  @Test
  void bindsPathsAndUpdateMasks() throws Exception {
    send("POST", "/v1/jobs/7:cancel", "");
    send("PATCH", "/v1/jobs/7", "{\"comment\": \"\"}");
    send(
        to("/v1/jobs/7?updateMask=timeLimit")
            .header("X-HTTP-Method-Override", "PATCH")
            .POST(HttpRequest.BodyPublishers.noBody()));
    UpdateJobRequest.Builder update =
        UpdateJobRequest.newBuilder().setJob(Job.newBuilder().setId("7"));
    assertThat(JOBS.requests)
        .containsExactly(
            CancelJobRequest.newBuilder().setId("7").build(),
            update.setUpdateMask(FieldMask.newBuilder().addPaths("comment")).build(),
            update.setUpdateMask(FieldMask.newBuilder().addPaths("time_limit")).build());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"script": "a"} x                          | malformed JSON at line 1, column
          {"script": "a"} {}                         | malformed JSON at line 1, column
          {"script": "a", "script": "b"}             | malformed JSON at line 1, column
          {script: "a"}                              | malformed JSON at line 1, column 2
          {"script": "a"                             | malformed JSON at line 1
          []                                         | body: must be an object
          {"scrpt": "a"}                             | scrpt: unknown field
          {"script": 5}                              | script: must be text
          {"script": "\\ud800"}                      | script:
          {"args": ["a", null]}                      | args[1]: must be text
          {"timeLimit": "1h"}                        | timeLimit: must be a duration
          {"workDir": "/", "work_dir": "/"}          | work_dir: is given twice
          {"resources": {"nodes": 1.5}}              | resources.nodes: must be a whole number
          {"resources": {"nodes": "1e999999999"}}    | resources.nodes: must be a whole number
          {"resources": {"memoryPerCpuMib": 1, "memoryPerNodeMib": 1}} | cannot go with
          """)
  void refusesABadBody(String body, String message) throws Exception {
    assertThat(error(send("POST", "/v1/jobs", body), 400)).contains(message).doesNotContain("`");
    assertThat(JOBS.requests).isEmpty();
  }

  @Test
  void refusesBadQueriesRoutesAndMethods() throws Exception {
    assertThat(error(send(to("/v1/jobs?state=x")), 400))
        .startsWith("state: unknown query parameter");
    assertThat(error(send(to("/v1/jobs?states=x")), 400)).contains("PENDING, RUNNING");
    assertThat(error(send(to("/v1/nothing")), 404)).contains("/v1/nothing");
    assertThat(error(send(to("/nothing")), 404)).contains("/nothing");
    assertThat(error(send(to("/v1/jobs/7:cancel")), 405)).contains("takes POST");
    assertThat(firstLine("GET /v1/jobs?names=%zz HTTP/1.1\r\nHost: a\r\nAuthorization: b\r\n\r\n"))
        .contains("400");
  }

  @Test
  void refusesBeforeTheBodyIsSent() throws Exception {
    String head =
        "POST /v1/jobs HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 40000000\r\n";
    assertThat(firstLine(head + "\r\n")).contains("401");
    assertThat(firstLine(head + "Authorization: Bearer good\r\n\r\n")).contains("413");
    assertThat(error(send("POST", "/v1/jobs", "[".repeat(10_000)), 400)).contains("32 levels");
  }

  @Test
  void translatesTheServicesErrors() throws Exception {
    HttpResponse<String> unknown = send(to("/v1/jobs").setHeader("Authorization", "Bearer bad"));
    assertThat(error(unknown, 401)).isEqualTo("bad token");
    assertThat(unknown.headers().firstValue("WWW-Authenticate")).hasValue("Bearer");
    HttpResponse<String> outage = send(to("/v1/jobs/7"));
    assertThat(error(outage, 503)).isEqualTo("no leader");
    assertThat(outage.headers().firstValue("Retry-After")).hasValue("3");
    assertThat(outage.body()).contains("google.rpc.RetryInfo");
    assertThat(error(send(to("/v1/jobs/refused/output")), 404)).isEqualTo("NOT_FOUND");
  }

  @Test
  void streamsEvents() throws Exception {
    HttpResponse<Stream<String>> response =
        HTTP.send(
            to("/v1/jobs:watch?cursor=1").header("Last-Event-ID", "4").build(),
            BodyHandlers.ofLines());
    StreamObserver<JobEvent> watch = JOBS.watches.take();
    assertThat(JOBS.requests).containsExactly(WatchJobsRequest.newBuilder().setCursor("4").build());
    watch.onNext(JobEvent.newBuilder().setCursor("5").build());
    Iterator<String> lines = response.body().iterator();
    assertThat(lines.next()).isEqualTo("id: 5");
    assertThat(lines.next()).startsWith("data: {\"cursor\":\"5\"");
    watch.onError(Status.UNAVAILABLE.asException());
    assertThat(lines).toIterable().contains("event: error").anyMatch(line -> line.contains("503"));
  }

  @Test
  void aBrokenOutputStreamDoesNotPassForWhole() throws Exception {
    try (InputStream body =
        HTTP.send(to("/v1/jobs/1/output").build(), BodyHandlers.ofInputStream()).body()) {
      StreamObserver<HttpBody> output = JOBS.outputs.take();
      output.onNext(HttpBody.newBuilder().setData(ByteString.copyFrom(new byte[] {-1, 0})).build());
      assertThat(body.readNBytes(2)).containsExactly(-1, 0);
      output.onError(Status.UNAVAILABLE.asException());
      assertThatThrownBy(body::read).isInstanceOf(IOException.class);
    }
  }

  @Test
  void leavingASilentStreamCancelsTheCall() throws Exception {
    assertThat(
            firstLine(
                "GET /v1/jobs/left/output?follow=true HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer good\r\n\r\n"))
        .contains("200");
    JOBS.outputs.take();
    assertThat(JOBS.cancelled.take()).isEqualTo("left");
  }

  @Test
  void describesItself() throws Exception {
    JsonNode api = Json.MAPPER.readTree(send(to("/openapi.json")).body());
    assertThat(api.at("/paths/~1v1~1jobs~1{id}").propertyNames()).containsExactly("get", "patch");
    assertThat(api.at("/paths/~1v1~1nodes~1{name}:drain/post/description").asString())
        .contains("Starts no more jobs", "OPERATOR");
    assertThat(api.at("/components/schemas/Job/properties/owner/description").asString())
        .contains("Unix user");
    assertThat(api.at("/components/schemas/JobState/description").asString())
        .contains("time limit");
    assertThat(api.findValuesAsString("$ref"))
        .allMatch(reference -> api.at(reference.substring(1)).isObject());
    assertThat(send(to("/")).headers().firstValue("Location")).hasValue("/docs");
    assertThat(send(to("/docs/")).headers().firstValue("Location")).hasValue("/docs");
    List<String> links =
        Pattern.compile("=\"(/[^\"]+)")
            .matcher(send(to("/docs")).body())
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(links).hasSize(3);
    for (String link : links) {
      assertThat(send(to(link)).statusCode()).as(link).isEqualTo(200);
    }
  }
}
