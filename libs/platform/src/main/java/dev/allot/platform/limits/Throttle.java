package dev.allot.platform.limits;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.Role;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.background.TaskRunner;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.Context;
import io.grpc.ForwardingServerCall;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.stereotype.Component;

/**
 * Limits each user's rate of calls, calls in progress and open streams. Calls over HTTP pass
 * through here too.
 */
@Component
@GlobalServerInterceptor
@Order(3)
public class Throttle implements ServerInterceptor {
  /** A login node asks on behalf of all who work there. */
  private static final int USERS_PER_LOGIN_NODE = 20;

  private static final Duration STREAM_RETRY = Duration.ofSeconds(5);

  private record Allowance(TokenBucket rate, BoundedCounter calls, BoundedCounter streams) {}

  private final LimitSettings settings;
  private final MemoryBudget memory;
  private final OverloadMetrics metrics;

  /** Those who have called within a minute, or have something open. */
  private final Map<String, Allowance> callers = new ConcurrentHashMap<>();

  Throttle(TaskRunner tasks, LimitSettings settings, MemoryBudget memory, OverloadMetrics metrics) {
    this.settings = settings;
    this.memory = memory;
    this.metrics = metrics;
    tasks.every(Duration.ofMinutes(1), "Idle callers are not forgotten", this::forgetIdle);
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    if (IncomingCall.needsNoToken(call.getMethodDescriptor())) {
      return next.startCall(call, headers);
    }
    Caller caller = Caller.current();
    String name = name(caller);
    IncomingCall.identify(name);
    if (caller.role() == Role.ROLE_SERVICE || caller.role() == Role.ROLE_AGENT) {
      return next.startCall(call, headers);
    }
    Admitted<Q, A> admitted;
    try {
      admitted = new Admitted<>(call, admit(caller), memory.callMemory(() -> name));
    } catch (StatusRuntimeException refusal) {
      call.close(refusal.getStatus(), requireNonNull(refusal.getTrailers()));
      return new ServerCall.Listener<>() {};
    }
    return admitted.start(headers, next);
  }

  /** Counts a stream of the present caller's, until what is returned is run. */
  public Runnable openStream() {
    BoundedCounter streams = allowance(Caller.current()).streams();
    if (!streams.take()) {
      throw metrics.count(
          Limit.STREAMS,
          ApiErrors.exhausted(
              "You have %,d watches and output streams open, which is the limit. Close some, or watch many jobs in one."
                  .formatted(streams.most()),
              STREAM_RETRY));
    }
    return streams::release;
  }

  private BoundedCounter admit(Caller caller) {
    Allowance allowance = allowance(caller);
    long waitNanos = allowance.rate().take(System.nanoTime());
    if (waitNanos > 0) {
      throw metrics.count(
          Limit.RATE,
          ApiErrors.exhausted(
              "You are making more than %,d calls a second. Slow down, or send jobs in batches."
                  .formatted(scale(caller) * settings.requestsPerSecond()),
              Duration.ofNanos(waitNanos)));
    }
    if (!allowance.calls().take()) {
      throw metrics.count(
          Limit.CALLS,
          ApiErrors.exhausted(
              "You have %,d calls in progress, which is the limit. Wait for their answers."
                  .formatted(allowance.calls().most())));
    }
    return allowance.calls();
  }

  private Allowance allowance(Caller caller) {
    Allowance known = callers.get(name(caller));
    if (known != null) {
      return known;
    }
    long scale = scale(caller);
    return callers.computeIfAbsent(
        name(caller),
        _ ->
            new Allowance(
                new TokenBucket(
                    scale * settings.requestsPerSecond(),
                    scale * settings.requestBurst(),
                    System.nanoTime()),
                new BoundedCounter(scale * settings.callsPerUser()),
                new BoundedCounter(settings.streamsPerUser())));
  }

  /** A call that begins at that instant goes uncounted, which does no harm. */
  private void forgetIdle() {
    long now = System.nanoTime();
    callers
        .values()
        .removeIf(
            one -> one.rate().isFull(now) && one.calls().areFree() && one.streams().areFree());
  }

  private static String name(Caller caller) {
    return caller.isClient() ? caller.name() : "node " + caller.name();
  }

  private static long scale(Caller caller) {
    return caller.role() == Role.ROLE_LOGIN ? USERS_PER_LOGIN_NODE : 1;
  }

  /**
   * A call is in progress until it is answered or its method returns. gRPC tells of a cancel only
   * after that, so hanging up frees nothing early.
   */
  private static final class Admitted<Q, A>
      extends ForwardingServerCall.SimpleForwardingServerCall<Q, A> {
    private final BoundedCounter calls;
    private final CallMemory callMemory;
    private final AtomicBoolean over = new AtomicBoolean();

    Admitted(ServerCall<Q, A> call, BoundedCounter calls, CallMemory callMemory) {
      super(call);
      this.calls = calls;
      this.callMemory = callMemory;
    }

    @Override
    public void close(Status status, Metadata trailers) {
      end();
      super.close(status, trailers);
    }

    ServerCall.Listener<Q> start(Metadata headers, ServerCallHandler<Q, A> next) {
      ServerCall.Listener<Q> method;
      try {
        method = next.startCall(this, headers);
      } catch (RuntimeException failure) {
        end();
        throw failure;
      }
      return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(method) {
        @Override
        public void onHalfClose() {
          try {
            Context.current().withValue(CallMemory.OF_CALL, callMemory).run(super::onHalfClose);
          } finally {
            end();
          }
        }

        @Override
        public void onCancel() {
          end();
          super.onCancel();
        }

        @Override
        public void onComplete() {
          end();
          super.onComplete();
        }
      };
    }

    private void end() {
      if (!over.getAndSet(true)) {
        callMemory.close();
        calls.release();
      }
    }
  }
}
