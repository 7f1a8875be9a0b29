package dev.allot.nodes.output;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.allot.api.internal.v1.ReadOutputResponse;
import dev.allot.api.internal.v1.SendOutputRequest;
import dev.allot.api.internal.v1.SendOutputResponse;
import dev.allot.nodes.spi.streams.StreamSender;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.ResponseStream;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One output file on its way from an agent to a reader. At most one chunk of it is held in memory.
 */
final class Transfer {
  private static final Duration ANSWER_DEADLINE = Duration.ofSeconds(30);
  private static final Duration READER_CHECK = Duration.ofMillis(250);

  private sealed interface Part {}

  private record Data(ByteString bytes) implements Part {}

  private record Failure(StatusRuntimeException why) implements Part {}

  private record End() implements Part {}

  private record Sender(StreamSender<SendOutputResponse> link, Runnable askForMore) {}

  private final BlockingQueue<Part> parts = new LinkedBlockingQueue<>();
  private final String node;
  private volatile @Nullable Sender sender;
  private boolean closed;

  Transfer(String node) {
    this.node = node;
  }

  /** Accepts the first sender from the node that was asked. */
  synchronized boolean claim(
      String from, StreamSender<SendOutputResponse> link, Runnable askForMore) {
    if (closed || sender != null || !from.equals(node)) {
      return false;
    }
    sender = new Sender(link, askForMore);
    askForMore.run();
    return true;
  }

  void add(SendOutputRequest part) {
    parts.add(
        part.hasFailure()
            ? new Failure(ApiErrors.precondition(part.getFailure()))
            : new Data(part.getData()));
  }

  void finish() {
    parts.add(new End());
  }

  void breakOff() {
    parts.add(
        new Failure(
            ApiErrors.unavailable(
                node + " stopped sending the file. Read on from the offset that you reached.")));
  }

  void copyTo(ResponseStream<ReadOutputResponse> reader) throws InterruptedException {
    long began = System.nanoTime();
    while (true) {
      switch (parts.poll(READER_CHECK.toMillis(), TimeUnit.MILLISECONDS)) {
        case Data data -> {
          reader.send(ReadOutputResponse.newBuilder().setData(data.bytes()).build());
          requireNonNull(sender).askForMore().run();
        }
        case Failure failure -> throw failure.why();
        case End _ -> {
          return;
        }
        case null -> {
          reader.checkOpen();
          if (sender == null && System.nanoTime() - began > ANSWER_DEADLINE.toNanos()) {
            throw ApiErrors.unavailable(node + " did not send the file. Try again shortly.");
          }
        }
      }
    }
  }

  /** Stops a sender that is still at work. */
  synchronized void close() {
    closed = true;
    Sender current = sender;
    if (current != null) {
      current
          .link()
          .close(Status.CANCELLED.withDescription("The reader left.").asRuntimeException());
    }
  }
}
