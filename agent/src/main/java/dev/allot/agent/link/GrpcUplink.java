package dev.allot.agent.link;

import com.google.common.util.concurrent.MoreExecutors;
import dev.allot.agent.core.AgentCore;
import dev.allot.agent.core.Uplink;
import dev.allot.agent.supervisor.SupervisorProgram;
import dev.allot.api.internal.v1.AgentServiceGrpc;
import dev.allot.api.internal.v1.AgentServiceGrpc.AgentServiceStub;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.Inspect;
import dev.allot.api.internal.v1.Inspection;
import dev.allot.api.internal.v1.OpenOutput;
import dev.allot.api.internal.v1.RunFindings;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.SendFindingsRequest;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptors;
import io.grpc.Deadline;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Connects to the node service over gRPC. Each stream gets a new channel, so that the core alone
 * decides when to reconnect, and the service's name is resolved again and may lead to another
 * replica.
 */
public final class GrpcUplink implements Uplink {
  private static final int MOST_MESSAGE_BYTES = 32 << 20;
  private static final int KEEPALIVE_SECONDS = 10;
  private static final int PING_SECONDS = 5;
  private static final int FINDINGS_SECONDS = 5;

  /** All replicas are dialled and the first to answer is used, so a frozen one costs no time. */
  private static final Map<String, ?> ANY_REPLICA =
      Map.of("loadBalancingConfig", List.of(Map.of("round_robin", Map.of())));

  private final String address;
  private final Supplier<ChannelCredentials> trust;
  private final UnaryOperator<AttachResponse> adapter;
  private final Metadata credentials = new Metadata();
  private final SupervisorProgram program;
  private final Executor threads;
  private final Function<Inspection, List<RunFindings>> inspector;
  private final Consumer<Consumer<AgentCore>> toCore;
  private final Set<OutputTransfer> transfers = ConcurrentHashMap.newKeySet();

  /** One at a time, so that many callers cannot take the node's CPUs from its jobs. */
  private final Executor inspections;

  private @Nullable Connection current;

  public GrpcUplink(
      String address,
      Supplier<ChannelCredentials> trust,
      String token,
      SupervisorProgram program,
      Function<Inspection, List<RunFindings>> inspector,
      UnaryOperator<AttachResponse> adapter,
      Executor threads,
      Consumer<Consumer<AgentCore>> toCore) {
    this.address = address;
    this.trust = trust;
    this.adapter = adapter;
    this.program = program;
    this.inspector = inspector;
    this.threads = threads;
    inspections = MoreExecutors.newSequentialExecutor(threads);
    this.toCore = toCore;
    if (!token.isEmpty()) {
      credentials.put(
          Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    }
  }

  @Override
  public void connect() {
    current = new Connection();
  }

  @Override
  public void send(AttachRequest message) {
    if (current != null) {
      current.requests.onNext(message);
    }
  }

  @Override
  public void disconnect() {
    if (current != null) {
      current.channel.shutdownNow();
      current = null;
    }
  }

  @Override
  public void sendOutput(OpenOutput order, boolean follow) {
    if (current == null) {
      return;
    }
    OutputTransfer transfer = new OutputTransfer(order, follow);
    current.stub.sendOutput(transfer);

    transfers.add(transfer);
    threads.execute(
        () -> {
          try {
            transfer.copy(program);
          } finally {
            transfers.remove(transfer);
          }
        });
  }

  @Override
  public void sendFindings(Inspect order) {
    if (current == null) {
      return;
    }
    Channel channel =
        ClientInterceptors.intercept(
            current.channel, MetadataUtils.newAttachHeadersInterceptor(credentials));
    Deadline deadline = Deadline.after(FINDINGS_SECONDS, TimeUnit.SECONDS);
    inspections.execute(
        () -> {
          if (!deadline.isExpired()) {
            var _ =
                AgentServiceGrpc.newFutureStub(channel)
                    .withDeadline(deadline)
                    .sendFindings(
                        SendFindingsRequest.newBuilder()
                            .setTicket(order.getTicket())
                            .addAllRuns(inspector.apply(order.getInspection()))
                            .build());
          }
        });
  }

  @Override
  public void stopFollowing(RunId id) {
    for (OutputTransfer transfer : transfers) {
      if (transfer.run().equals(id)) {
        transfer.stopFollowing();
      }
    }
  }

  private String describe(Status status) {
    String detail = status.getDescription() == null ? "" : ": " + status.getDescription();
    Optional<String> insecure = ServiceTrust.failure(address, status);
    if (insecure.isPresent()) {
      return insecure.get();
    }
    return switch (status.getCode()) {
      case UNAUTHENTICATED, PERMISSION_DENIED ->
          (credentials.keys().isEmpty()
                  ? "The node service refuses its certificate"
                  : "The node service refuses its token, which must be an agent's for this node")
              + detail;
      case ALREADY_EXISTS, INVALID_ARGUMENT -> "The node service refuses this node" + detail;
      default -> "The node service at " + address + " is " + status.getCode() + detail;
    };
  }

  private final class Connection implements StreamObserver<AttachResponse> {
    final ManagedChannel channel =
        Grpc.newChannelBuilder("dns:///" + address, trust.get())
            .defaultServiceConfig(ANY_REPLICA)
            .disableServiceConfigLookUp()
            .disableRetry()
            .keepAliveTime(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(PING_SECONDS, TimeUnit.SECONDS)
            .maxInboundMessageSize(MOST_MESSAGE_BYTES)
            .build();
    final AgentServiceStub stub =
        AgentServiceGrpc.newStub(channel)
            .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(credentials));
    final StreamObserver<AttachRequest> requests = stub.attach(this);

    @Override
    public void onNext(AttachResponse message) {
      ifCurrent(core -> core.onMessage(adapter.apply(message)));
    }

    @Override
    public void onError(Throwable error) {
      ifCurrent(core -> core.onDisconnected(describe(Status.fromThrowable(error))));
    }

    @Override
    public void onCompleted() {
      ifCurrent(core -> core.onDisconnected("The node service ended the stream."));
    }

    private void ifCurrent(Consumer<AgentCore> event) {
      toCore.accept(
          core -> {
            if (equals(current)) {
              event.accept(core);
            }
          });
    }
  }
}
