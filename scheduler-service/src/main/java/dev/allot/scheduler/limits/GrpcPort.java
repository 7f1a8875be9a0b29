package dev.allot.scheduler.limits;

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

/** Bounds the gRPC port's connections and calls, before anybody's token is known. */
@Component
@GlobalServerInterceptor
@Order(0)
class GrpcPort implements ServerInterceptor, ServerBuilderCustomizer<NettyServerBuilder> {
  private static final Attributes.Key<Boolean> COUNTED = Attributes.Key.create("allot-counted");
  private static final int CALLS_PER_CONNECTION = 2048;
  private static final int LEAST_CALLS = 4096;
  private static final int HEALTH_CALLS = 256;
  private static final int HANDSHAKE_SECONDS = 10;
  private static final int IDLE_MINUTES = 5;

  private final MemoryBudget memory;
  private final Overloads overloads;
  private final Slots connections;
  private final Slots calls =
      new Slots(Math.max(LEAST_CALLS, Runtime.getRuntime().maxMemory() / Footprint.FREE));
  private final Slots healthCalls = new Slots(HEALTH_CALLS);

  GrpcPort(LimitSettings settings, MemoryBudget memory, Overloads overloads) {
    this.memory = memory;
    this.overloads = overloads;
    connections = new Slots(settings.connections());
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
                return new Intake();
              }
            });
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    Intake intake = Intake.current();
    if (intake == null) {
      return next.startCall(call, headers);
    }
    WeighedCall<Q, A> weighed = new WeighedCall<>(call, memory);
    Slots slots = Intake.needsNoToken(call.getMethodDescriptor()) ? healthCalls : calls;
    if (!slots.take()) {
      weighed.refuse(
          overloads.count(
              Limit.CALLS,
              ApiErrors.exhausted(
                  "The scheduler has too many calls in progress. Try again shortly.")));
      return new ServerCall.Listener<>() {};
    }
    intake.follow(weighed);
    return weighed.start(headers, next, slots::release);
  }

  private final class ConnectionCount extends ServerTransportFilter {
    @Override
    public Attributes transportReady(Attributes attributes) {
      if (!connections.take()) {
        throw overloads.count(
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
