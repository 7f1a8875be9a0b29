package dev.allot.platform.limits;

import dev.allot.platform.errors.ApiErrors;
import io.grpc.Attributes;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerStreamTracer;
import io.grpc.ServerTransportFilter;
import io.grpc.netty.NettyServerBuilder;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.grpc.server.ServerBuilderCustomizer;
import org.springframework.stereotype.Component;

/** Limits the connections and calls on the gRPC port, before any caller has been identified. */
@Component
@GlobalServerInterceptor
@Order(0)
class GrpcPortLimits implements ServerInterceptor, ServerBuilderCustomizer<NettyServerBuilder> {
  private static final Attributes.Key<Boolean> COUNTED = Attributes.Key.create("allot-counted");
  private static final int CALLS_PER_CONNECTION = 2048;
  private static final int LEAST_CALLS = 4096;
  private static final int HEALTH_CALLS = 256;
  private static final int HANDSHAKE_SECONDS = 10;
  private static final int IDLE_MINUTES = 5;

  private final MemoryBudget memory;
  private final OverloadMetrics metrics;
  private final BoundedCounter connections;
  private final BoundedCounter calls =
      new BoundedCounter(Math.max(LEAST_CALLS, Runtime.getRuntime().maxMemory() / CallMemory.FREE));
  private final BoundedCounter healthCalls = new BoundedCounter(HEALTH_CALLS);

  GrpcPortLimits(LimitSettings settings, MemoryBudget memory, OverloadMetrics metrics) {
    this.memory = memory;
    this.metrics = metrics;
    connections = new BoundedCounter(settings.connections());
  }

  @Override
  public void customize(NettyServerBuilder server) {
    server
        .maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION)
        .handshakeTimeout(HANDSHAKE_SECONDS, TimeUnit.SECONDS)
        .maxConnectionIdle(IDLE_MINUTES, TimeUnit.MINUTES)
        .addTransportFilter(new ConnectionCount())
        .addStreamTracerFactory(
            new ServerStreamTracer.Factory() {
              @Override
              public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
                return new IncomingCall();
              }
            });
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    IncomingCall incomingCall = IncomingCall.current();
    if (incomingCall == null) {
      return next.startCall(call, headers);
    }
    WeighedCall<Q, A> weighed = new WeighedCall<>(call, memory);
    BoundedCounter boundedCounter =
        IncomingCall.needsNoToken(call.getMethodDescriptor()) ? healthCalls : calls;
    if (!boundedCounter.take()) {
      weighed.refuse(
          metrics.count(
              Limit.CALLS,
              ApiErrors.exhausted(
                  "The scheduler has too many calls in progress. Try again shortly.")));
      return new ServerCall.Listener<>() {};
    }
    incomingCall.follow(weighed);
    return weighed.start(headers, next, boundedCounter::release);
  }

  private final class ConnectionCount extends ServerTransportFilter {
    @Override
    public Attributes transportReady(Attributes attributes) {
      if (!connections.take()) {
        throw metrics.count(
            Limit.CONNECTIONS,
            ApiErrors.unavailable("The scheduler has too many connections. Try again shortly."));
      }
      return attributes.toBuilder().set(COUNTED, true).build();
    }

    @Override
    public void transportTerminated(@Nullable Attributes attributes) {
      if (attributes != null && attributes.get(COUNTED) != null) {
        connections.release();
      }
    }
  }
}
