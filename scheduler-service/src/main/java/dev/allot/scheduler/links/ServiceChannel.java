package dev.allot.scheduler.links;

import static java.util.Objects.requireNonNull;

import com.google.api.AnnotationsProto;
import dev.allot.api.internal.v1.NodeControlServiceGrpc;
import dev.allot.api.v1.NodeServiceGrpc;
import dev.allot.platform.auth.BearerToken;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import io.grpc.CallCredentials;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.AbstractStub;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** One channel to another service, whose name may resolve to several replicas. */
public final class ServiceChannel {
  private static final Duration CALL_DEADLINE = Duration.ofSeconds(30);

  /**
   * Calls go to the replicas in turn, and one that a replica cannot serve goes on to the next. The
   * control stream is left out because its owner reopens it with a fresh picture.
   */
  private static final Map<String, ?> ANY_REPLICA =
      Map.of(
          "loadBalancingConfig",
          List.of(Map.of("round_robin", Map.of())),
          "methodConfig",
          List.of(
              Map.of(
                  "name",
                  List.of(
                      Map.of("service", NodeServiceGrpc.SERVICE_NAME),
                      Map.of(
                          "service", NodeControlServiceGrpc.SERVICE_NAME, "method", "ReadOutput"),
                      Map.of(
                          "service", NodeControlServiceGrpc.SERVICE_NAME, "method", "InspectRuns")),
                  "retryPolicy",
                  Map.of(
                      "maxAttempts",
                      5.0,
                      "initialBackoff",
                      "0.01s",
                      "maxBackoff",
                      "0.01s",
                      "backoffMultiplier",
                      1.0,
                      "retryableStatusCodes",
                      List.of("UNAVAILABLE")))));

  private final String name;
  private final ManagedChannel channel;

  ServiceChannel(String name, ManagedChannelBuilder<?> builder) {
    this.name = name;
    this.channel = builder.defaultServiceConfig(ANY_REPLICA).build();
  }

  public Channel channel() {
    return channel;
  }

  /** Makes one call with a deadline. */
  public <S extends AbstractStub<S>, A> A call(
      Function<Channel, S> newStub, CallCredentials credentials, Function<S, A> method) {
    try {
      return method.apply(
          newStub.apply(channel).withCallCredentials(credentials).withDeadlineAfter(CALL_DEADLINE));
    } catch (StatusRuntimeException failure) {
      throw explain(failure);
    }
  }

  /**
   * What a forwarded call goes through. It may check or complete the request, and act on the
   * answer.
   */
  @FunctionalInterface
  public interface Gate {
    /** The call changes something unless its HTTP method is GET. */
    Object pass(Object request, boolean changes, UnaryOperator<Object> call);
  }

  /** A service whose methods, all unary, are each passed on to this peer's. */
  public ServerServiceDefinition forwarding(ServiceDescriptor service, Gate gate) {
    ServerServiceDefinition.Builder definition = ServerServiceDefinition.builder(service);
    service.getMethods().forEach(method -> definition.addMethod(forwarding(method, gate)));
    return definition.build();
  }

  // A method's classes are known only by its descriptor, and a gate passes them on.
  @SuppressWarnings("unchecked")
  private <Q, A> ServerMethodDefinition<Q, A> forwarding(MethodDescriptor<Q, A> method, Gate gate) {
    boolean changes =
        !((ProtoMethodDescriptorSupplier) requireNonNull(method.getSchemaDescriptor()))
            .getMethodDescriptor()
            .getOptions()
            .getExtension(AnnotationsProto.http)
            .hasGet();
    return ServerMethodDefinition.create(
        method,
        ServerCalls.asyncUnaryCall(
            (request, observer) ->
                Replies.reply(
                    observer,
                    (A) gate.pass(request, changes, passed -> forward(method, (Q) passed)))));
  }

  private <Q, A> A forward(MethodDescriptor<Q, A> method, Q request) {
    CallOptions options =
        CallOptions.DEFAULT
            .withCallCredentials(BearerToken.ofCurrentCaller())
            .withDeadlineAfter(CALL_DEADLINE);
    try {
      return ClientCalls.blockingUnaryCall(channel, method, options, request);
    } catch (StatusRuntimeException failure) {
      throw explain(failure);
    }
  }

  /** Says which service is away, where gRPC speaks of sockets. The service's own errors pass. */
  public StatusRuntimeException explain(StatusRuntimeException failure) {
    Status.Code code = failure.getStatus().getCode();
    boolean fromTransport =
        StatusProto.fromStatusAndTrailers(failure.getStatus(), failure.getTrailers())
                .getDetailsCount()
            == 0;
    return code == Status.Code.DEADLINE_EXCEEDED
            || (code == Status.Code.UNAVAILABLE && fromTransport)
        ? ApiErrors.unavailable("The " + name + " cannot be reached. Try again shortly.")
        : failure;
  }

  /** Left alone, gRPC waits up to two minutes between attempts to connect. */
  void redial() {
    channel.resetConnectBackoff();
  }

  void close() {
    channel.shutdownNow();
  }
}
