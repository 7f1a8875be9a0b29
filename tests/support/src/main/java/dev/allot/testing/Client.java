package dev.allot.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.JsonFormat;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountServiceGrpc;
import dev.allot.api.v1.CreateAccountRequest;
import dev.allot.api.v1.CreateMemberRequest;
import dev.allot.api.v1.CreateTokenRequest;
import dev.allot.api.v1.GetJobRequest;
import dev.allot.api.v1.GetNodeRequest;
import dev.allot.api.v1.GetUsageRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobServiceGrpc;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeServiceGrpc;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.TokenServiceGrpc;
import dev.allot.api.v1.Usage;
import dev.allot.api.v1.UsageServiceGrpc;
import dev.allot.platform.auth.BearerToken;
import io.grpc.Channel;
import io.grpc.stub.AbstractStub;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The public API with one token, over gRPC and HTTP. */
public record Client(String url, Channel channel, String token, HttpClient web) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public Client(String url, Channel channel, String token) {
    this(url, channel, token, HTTP);
  }

  /** For a cluster with TLS under this authority. */
  public Client(String url, Channel channel, String token, Path authority) {
    this(
        url,
        channel,
        token,
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(trusting(authority))
            .build());
  }

  public static SSLContext trusting(Path authority) {
    return SslBundle.of(
            new PemSslStoreBundle(null, PemSslStoreDetails.forCertificate("file:" + authority)))
        .createSslContext();
  }

  public Client as(String subject, Role role) {
    CreateTokenRequest request =
        CreateTokenRequest.newBuilder().setSubject(subject).setRole(role).build();
    return new Client(
        url, channel, stub(TokenServiceGrpc::newBlockingStub).createToken(request).getToken(), web);
  }

  public <S extends AbstractStub<S>> S stub(Function<Channel, S> newStub) {
    return newStub
        .apply(channel)
        .withCallCredentials(new BearerToken(() -> token))
        .withDeadlineAfter(Waiting.PATIENCE);
  }

  public JobServiceGrpc.JobServiceBlockingStub jobs() {
    return stub(JobServiceGrpc::newBlockingStub);
  }

  public NodeServiceGrpc.NodeServiceBlockingStub nodes() {
    return stub(NodeServiceGrpc::newBlockingStub);
  }

  /** A shell script with a limit, so that a failed test leaves nothing running for long. */
  public static SubmitJobRequest.Builder script(Path workDir, String body) {
    return SubmitJobRequest.newBuilder()
        .setScript("#!/bin/sh\n#SBATCH --time=5\n" + body + "\n")
        .setWorkDir(workDir.toString());
  }

  /** A command that waits until a file exists. */
  public static String untilExists(String file) {
    return "while [ ! -e " + file + " ]; do sleep 0.05; done";
  }

  public String submit(SubmitJobRequest.Builder request) {
    return jobs().submitJob(request.build()).getId();
  }

  public Job job(String id) {
    return jobs().getJob(GetJobRequest.newBuilder().setId(id).build());
  }

  public List<Job> list(ListJobsRequest.Builder filter) {
    return jobs().listJobs(filter.setPageSize(10_000).build()).getJobsList();
  }

  public Node node(String name) {
    return nodes().getNode(GetNodeRequest.newBuilder().setName(name).build());
  }

  public Job awaitEnd(String id) {
    return Waiting.await().until(() -> job(id), Job::hasEndTime);
  }

  public Job awaitState(String id, JobState state) {
    return Waiting.await().until(() -> job(id), job -> job.getState() == state);
  }

  public Usage usage(String account) {
    return stub(UsageServiceGrpc::newBlockingStub)
        .getUsage(GetUsageRequest.newBuilder().setAccount(account).build())
        .getTotal();
  }

  /** Waits until the ledger has exactly the run times of the account's jobs. */
  public void awaitLedger(String account) {
    List<Job> jobs = list(ListJobsRequest.newBuilder().addAccounts(account));
    long millis = jobs.stream().mapToLong(job -> Durations.toMillis(job.getRunTime())).sum();
    Waiting.await()
        .untilAsserted(
            () -> {
              Usage usage = usage(account);
              assertThat(Math.round(usage.getRunSeconds() * 1000)).isEqualTo(millis);
              assertThat(usage.getJobs()).isEqualTo(jobs.size());
            });
  }

  public HttpResponse<String> http(String method, String path, String body)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .timeout(Waiting.PATIENCE)
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (!token.isEmpty()) {
      request.header("Authorization", "Bearer " + token);
    }
    return web.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  /** An HTTP call under /v1/ that must succeed. The body is JSON with single quotes. */
  public String call(String method, String route, String body)
      throws IOException, InterruptedException {
    HttpResponse<String> answer = http(method, "/v1/" + route, body.replace('\'', '"'));
    if (answer.statusCode() != 200) {
      throw new IOException(answer.body());
    }
    return answer.body();
  }

  /** An HTTP call such as "GET accounts/a" that must succeed. */
  public JsonNode json(String call, String body) throws IOException, InterruptedException {
    String[] words = call.split(" ", 2);
    return JsonMapper.shared().readTree(call(words[0], words[1], body));
  }

  /** Makes an HTTP call that must be refused with this status, and returns the message. */
  public String refusal(int status, String call, String body)
      throws IOException, InterruptedException {
    String[] words = call.split(" ", 2);
    HttpResponse<String> answer = http(words[0], "/v1/" + words[1], body.replace('\'', '"'));
    assertThat(answer.statusCode()).as("%s %s: %s", call, body, answer.body()).isEqualTo(status);
    return JsonMapper.shared().readTree(answer.body()).at("/error/message").asString();
  }

  /** Creates an account with these members. The fields are JSON with single quotes, or empty. */
  public void createAccount(String name, String fields, String... users)
      throws InvalidProtocolBufferException {
    AccountServiceGrpc.AccountServiceBlockingStub accounts =
        stub(AccountServiceGrpc::newBlockingStub);
    Account.Builder account = Account.newBuilder().setName(name);
    JsonFormat.parser().merge("{" + fields.replace('\'', '"') + "}", account);
    accounts.createAccount(CreateAccountRequest.newBuilder().setAccount(account).build());
    for (String user : users) {
      accounts.createMember(
          CreateMemberRequest.newBuilder()
              .setMember(Member.newBuilder().setAccount(name).setUser(user))
              .build());
    }
  }
}
