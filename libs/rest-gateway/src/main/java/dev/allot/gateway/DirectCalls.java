package dev.allot.gateway;

import static java.util.Objects.requireNonNull;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.inprocess.InProcessSocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationListener;
import org.springframework.grpc.server.lifecycle.GrpcServerStartedEvent;
import org.springframework.stereotype.Component;

/**
 * Runs a unary gRPC call, with all its interceptors, on the thread of the HTTP request. That thread
 * would otherwise only wait, and gRPC's in-process transport costs as much as a submission.
 */
@Component
public class DirectCalls implements ClientInterceptor, ApplicationListener<GrpcServerStartedEvent> {
  private final Map<String, ServerMethodDefinition<?, ?>> methods = new ConcurrentHashMap<>();

  @Override
  public void onApplicationEvent(GrpcServerStartedEvent event) {
    if (event.getServer().getListenSockets().stream()
        .anyMatch(InProcessSocketAddress.class::isInstance)) {
      event.getServer().getServices().stream()
          .flatMap(service -> service.getMethods().stream())
          .filter(method -> method.getMethodDescriptor().getType() == MethodType.UNARY)
          .forEach(method -> methods.put(method.getMethodDescriptor().getFullMethodName(), method));
    }
  }

  // Both sides use the generated classes of the method's messages.
  @SuppressWarnings("unchecked")
  @Override
  public <Q, A> ClientCall<Q, A> interceptCall(
      MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
    ServerMethodDefinition<Q, A> served =
        (ServerMethodDefinition<Q, A>) methods.get(method.getFullMethodName());
    Deadline deadline = options.getDeadline();
    return served == null || deadline == null
        ? next.newCall(method, options)
        : new Call<>(served, deadline);
  }

  /** It is over when {@link #halfClose} returns. */
  private static final class Call<Q, A> extends ClientCall<Q, A> {
    private final ServerMethodDefinition<Q, A> method;
    private final Deadline deadline;
    private @Nullable Listener<A> client;
    private @Nullable Metadata headers;
    private @Nullable Q request;

    Call(ServerMethodDefinition<Q, A> method, Deadline deadline) {
      this.method = method;
      this.deadline = deadline;
    }

    @Override
    public void start(Listener<A> listener, Metadata given) {
      client = listener;
      headers = given;
    }

    @Override
    public void request(int count) {}

    @Override
    public void cancel(@Nullable String message, @Nullable Throwable cause) {}

    @Override
    public void sendMessage(Q message) {
      request = message;
    }

    @Override
    public void halfClose() {
      Served<Q, A> call = new Served<>(method.getMethodDescriptor());
      try (Context.CancellableContext context = Context.ROOT.withCancellation()) {
        context.run(() -> serve(call));
      }
      Ending ending = call.ending.join();
      A answer = call.answer;
      if (ending.status().isOk() && answer != null) {
        requireNonNull(client).onHeaders(new Metadata());
        requireNonNull(client).onMessage(answer);
      }
      requireNonNull(client).onClose(ending.status(), ending.trailers());
    }

    private void serve(Served<Q, A> call) {
      ServerCall.Listener<Q> server =
          method.getServerCallHandler().startCall(call, requireNonNull(headers));
      boolean answered = false;
      try {
        if (!call.ending.isDone()) {
          server.onMessage(requireNonNull(request));
        }
        if (!call.ending.isDone()) {
          server.onHalfClose();
        }
        // Only a standby, which passes the call on, has yet to answer.
        call.ending.get(deadline.timeRemaining(TimeUnit.NANOSECONDS), TimeUnit.NANOSECONDS);
        answered = true;
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        call.close(Status.CANCELLED, new Metadata());
      } catch (TimeoutException | ExecutionException _) {
        call.close(
            Status.DEADLINE_EXCEEDED.withDescription(
                "The leading replica did not answer in time. Try again shortly."),
            new Metadata());
      } finally {
        if (answered) {
          server.onComplete();
        } else {
          server.onCancel();
        }
      }
    }
  }

  private record Ending(Status status, Metadata trailers) {}

  private static final class Served<Q, A> extends ServerCall<Q, A> {
    private final MethodDescriptor<Q, A> method;
    private final CompletableFuture<Ending> ending = new CompletableFuture<>();
    private volatile @Nullable A answer;

    Served(MethodDescriptor<Q, A> method) {
      this.method = method;
    }

    @Override
    public void request(int count) {}

    @Override
    public void sendHeaders(Metadata headers) {}

    @Override
    public void sendMessage(A message) {
      answer = message;
    }

    @Override
    public void close(Status status, Metadata trailers) {
      ending.complete(new Ending(status, trailers));
    }

    @Override
    public boolean isCancelled() {
      return false;
    }

    @Override
    public MethodDescriptor<Q, A> getMethodDescriptor() {
      return method;
    }
  }
}
