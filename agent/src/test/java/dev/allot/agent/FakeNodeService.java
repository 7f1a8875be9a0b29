package dev.allot.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.allot.api.internal.v1.AgentServiceGrpc;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.OpenOutput;
import dev.allot.api.internal.v1.OutputQuery;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.RunStart;
import dev.allot.api.internal.v1.SendOutputRequest;
import dev.allot.api.internal.v1.SendOutputResponse;
import dev.allot.api.internal.v1.Welcome;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;

/** The other end of an agent's calls, on a real port. */
final class FakeNodeService extends AgentServiceGrpc.AgentServiceImplBase implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  /** A file as far as it has come. */
  record Download(ByteArrayOutputStream bytes, CompletableFuture<String> failure) {
    String text() {
      return bytes.toString(UTF_8);
    }

    /** Waits for the end, and gives the reason for a failure or the empty string. */
    String end() {
      return failure.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }
  }

  volatile String health = "";
  volatile String rebootFailure = "";
  private final Server server;
  private final BlockingQueue<Hello> hellos = new LinkedBlockingQueue<>();
  private final Map<Long, RunReport> reports = new ConcurrentHashMap<>();
  private final Set<Long> forgotten = ConcurrentHashMap.newKeySet();
  private final Map<String, Download> downloads = new ConcurrentHashMap<>();
  private StreamObserver<AttachResponse> orders;

  FakeNodeService() throws IOException {
    InetSocketAddress address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
    server = NettyServerBuilder.forAddress(address).addService(this).build().start();
  }

  static void eventually(Callable<Boolean> condition) {
    Awaitility.await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10)).until(condition);
  }

  String address() {
    return "127.0.0.1:" + server.getPort();
  }

  Hello nextHello() throws InterruptedException {
    return requireNonNull(hellos.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS), "no hello came");
  }

  void put(Run.Builder run) {
    send(AttachResponse.newBuilder().setPut(run));
  }

  void signal(long job, String name, boolean scriptOnly) {
    signal(RunSignal.newBuilder().setId(id(job)).setName(name).setScriptOnly(scriptOnly));
  }

  void signal(RunSignal.Builder signal) {
    send(AttachResponse.newBuilder().setSignal(signal));
  }

  void reboot(String boot) {
    send(AttachResponse.newBuilder().setReboot(boot));
  }

  void dropAndAwait(long job) {
    send(AttachResponse.newBuilder().setDrop(id(job)));
    eventually(() -> forgotten.contains(job));
  }

  RunStart awaitStart(long job) {
    eventually(() -> report(job).hasStart());
    return report(job).getStart();
  }

  RunEnd awaitEnd(long job) {
    eventually(() -> report(job).hasEnd());
    return report(job).getEnd();
  }

  Download read(OutputQuery.Builder query) {
    String transfer = UUID.randomUUID().toString();
    Download download = new Download(new ByteArrayOutputStream(), new CompletableFuture<>());
    downloads.put(transfer, download);
    OpenOutput.Builder order = OpenOutput.newBuilder().setTransferId(transfer).setQuery(query);
    send(AttachResponse.newBuilder().setOpenOutput(order));
    return download;
  }

  static RunId id(long job) {
    return RunId.newBuilder().setJob(job).setAttempt(1).build();
  }

  RunReport report(long job) {
    return reports.getOrDefault(job, RunReport.getDefaultInstance());
  }

  private synchronized void send(AttachResponse.Builder order) {
    orders.onNext(order.setNodeEpoch(1).setSchedulerEpoch(1).build());
  }

  private synchronized void greet(Hello hello, StreamObserver<AttachResponse> stream) {
    orders = stream;
    hello.getRunsList().forEach(report -> reports.put(report.getId().getJob(), report));
    Welcome.Builder welcome = Welcome.newBuilder();
    welcome.getHeartbeatIntervalBuilder().setSeconds(1);
    send(AttachResponse.newBuilder().setWelcome(welcome));
    hellos.add(hello);
  }

  @Override
  public StreamObserver<AttachRequest> attach(StreamObserver<AttachResponse> stream) {
    ((ServerCallStreamObserver<AttachResponse>) stream).setOnCancelHandler(() -> {});
    return new StreamObserver<>() {
      @Override
      public void onNext(AttachRequest message) {
        switch (message.getMessageCase()) {
          case HELLO -> greet(message.getHello(), stream);
          case REPORT -> reports.put(message.getReport().getId().getJob(), message.getReport());
          case FORGOTTEN -> forgotten.add(message.getForgotten().getJob());
          case HEARTBEAT -> health = message.getHeartbeat().getHealthProblem();
          case REBOOT_FAILURE -> rebootFailure = message.getRebootFailure();
          case MESSAGE_NOT_SET -> {}
        }
      }

      @Override
      public void onError(Throwable error) {}

      @Override
      public void onCompleted() {}
    };
  }

  @Override
  public StreamObserver<SendOutputRequest> sendOutput(StreamObserver<SendOutputResponse> answer) {
    return new StreamObserver<>() {
      private Download download;

      @Override
      public void onNext(SendOutputRequest part) {
        if (part.hasTransferId()) {
          download = downloads.get(part.getTransferId());
        } else if (part.hasFailure()) {
          download.failure().complete(part.getFailure());
        } else {
          download.bytes().writeBytes(part.getData().toByteArray());
        }
      }

      @Override
      public void onError(Throwable error) {
        download.failure().completeExceptionally(error);
      }

      @Override
      public void onCompleted() {
        download.failure().complete("");
        answer.onNext(SendOutputResponse.getDefaultInstance());
        answer.onCompleted();
      }
    };
  }

  @Override
  public void close() {
    server.shutdownNow();
  }
}
