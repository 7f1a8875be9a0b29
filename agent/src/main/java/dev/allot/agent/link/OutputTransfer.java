package dev.allot.agent.link;

import com.google.protobuf.ByteString;
import dev.allot.agent.supervisor.SupervisorProgram;
import dev.allot.api.internal.v1.OpenOutput;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.SendOutputRequest;
import dev.allot.api.internal.v1.SendOutputResponse;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Sends one of a job's output files to the node service, no faster than it is read there. */
final class OutputTransfer
    implements ClientResponseObserver<SendOutputRequest, SendOutputResponse> {
  private static final int CHUNK_BYTES = 64 << 10;

  private final OpenOutput order;
  private final CompletableFuture<Void> followed = new CompletableFuture<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private final Semaphore wakeUps = new Semaphore(0);
  private @Nullable ClientCallStreamObserver<SendOutputRequest> call;

  OutputTransfer(OpenOutput order, boolean follow) {
    this.order = order;
    if (!follow) {
      stopFollowing();
    }
  }

  RunId run() {
    return order.getQuery().getRun();
  }

  void stopFollowing() {
    followed.complete(null);
  }

  /** Returns when the file has been sent or the call is over. */
  void copy(SupervisorProgram program) {
    announce();
    try {
      Process reader = program.read(order.getQuery());
      try (InputStream file = reader.getInputStream()) {
        // Neither step can fail, so their futures say nothing.
        CompletableFuture<Void> _ = followed.thenRun(() -> closeInput(reader));
        CompletableFuture<Void> _ = closed.thenRun(reader.toHandle()::destroyForcibly);
        byte[] chunk = new byte[CHUNK_BYTES];
        for (int size = file.read(chunk); size >= 0 && awaitRoom(); size = file.read(chunk)) {
          send(SendOutputRequest.newBuilder().setData(ByteString.copyFrom(chunk, 0, size)));
        }
        SupervisorProgram.finish(reader);
        call().onCompleted();
      } finally {
        reader.destroyForcibly();
      }
    } catch (IOException | IllegalArgumentException e) {
      fail(String.valueOf(e.getMessage()));
    } catch (InterruptedException e) {
      call().cancel("The agent is stopping.", e);
      Thread.currentThread().interrupt();
    }
  }

  private static void closeInput(Process reader) {
    try {
      reader.getOutputStream().close();
    } catch (IOException e) {
      // The reader has exited, and its status tells why.
    }
  }

  private boolean awaitRoom() throws InterruptedException {
    wakeUps.drainPermits();
    while (!closed.isDone() && !call().isReady()) {
      wakeUps.acquire();
    }
    return !closed.isDone();
  }

  private void announce() {
    send(SendOutputRequest.newBuilder().setTransferId(order.getTransferId()));
  }

  private void fail(String sentence) {
    send(SendOutputRequest.newBuilder().setFailure(sentence));
    call().onCompleted();
  }

  private void send(SendOutputRequest.Builder part) {
    call().onNext(part.build());
  }

  private ClientCallStreamObserver<SendOutputRequest> call() {
    return Objects.requireNonNull(call);
  }

  @Override
  public void beforeStart(ClientCallStreamObserver<SendOutputRequest> stream) {
    call = stream;
    stream.setOnReadyHandler(wakeUps::release);
  }

  @Override
  public void onNext(SendOutputResponse response) {}

  @Override
  public void onError(Throwable error) {
    onCompleted();
  }

  @Override
  public void onCompleted() {
    closed.complete(null);
    wakeUps.release();
  }
}
