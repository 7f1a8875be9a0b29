package dev.allot.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.HttpBody;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.coyote.CloseNowException;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Relays a server stream as raw bytes or as server-sent events. The next message is asked for only
 * when the last is written, so a slow client slows the service down and nothing piles up.
 */
final class StreamRelay implements ApplicationListener<ContextClosedEvent> {
  /** The field of an event that is its id, and of a request that resumes after one. */
  static final String CURSOR = "cursor";

  private static final int KEEP_ALIVE_SECONDS = 10;
  private static final JsonFormat.Printer ONE_LINE = Json.PRINTER.omittingInsignificantWhitespace();

  private sealed interface Event {}

  private record Accepted() implements Event {}

  private record Received(Message message) implements Event {}

  private record Closed(Status status, Metadata trailers) implements Event {}

  private volatile boolean stopping;

  /** Open streams would hold up the web server's graceful stop. */
  @Override
  public void onApplicationEvent(ContextClosedEvent event) {
    stopping = true;
  }

  void relay(
      Route route,
      ClientCall<Message, Message> call,
      Message message,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    BlockingQueue<Event> events = start(call, message);
    try {
      long idleSeconds = 0;
      while (true) {
        Event event =
            stopping
                ? new Closed(
                    Status.UNAVAILABLE.withDescription("the scheduler is stopping; try again"),
                    new Metadata())
                : events.poll(1, TimeUnit.SECONDS);
        switch (event) {
          case null -> {
            if (DisconnectValve.hasLeft(request)) {
              throw new CloseNowException("the client has left");
            }
            if (++idleSeconds % KEEP_ALIVE_SECONDS == 0
                && response.isCommitted()
                && !route.streamsBytes()) {
              write(response, ": keep-alive\n\n");
            }
          }
          case Accepted _ -> commit(route, response);
          case Received(Message next) -> {
            send(next, response);
            call.request(1);
          }
          case Closed closed -> {
            finish(route, closed, response);
            return;
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CloseNowException(e);
    } finally {
      call.cancel("the HTTP request is over", null);
    }
  }

  private static BlockingQueue<Event> start(ClientCall<Message, Message> call, Message message) {
    // It holds at most the headers, one message and the end.
    BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onHeaders(Metadata headers) {
            events.add(new Accepted());
          }

          @Override
          public void onMessage(Message next) {
            events.add(new Received(next));
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            events.add(new Closed(status, trailers));
          }
        },
        new Metadata());
    call.sendMessage(message);
    call.halfClose();
    call.request(1);
    return events;
  }

  private static void commit(Route route, HttpServletResponse response) throws IOException {
    if (!response.isCommitted()) {
      response.setContentType(
          route.streamsBytes() ? "text/plain;charset=UTF-8" : "text/event-stream");
      response.setHeader("X-Accel-Buffering", "no");
      response.flushBuffer();
    }
  }

  private static void send(Message message, HttpServletResponse response) throws IOException {
    if (message instanceof HttpBody chunk) {
      chunk.getData().writeTo(response.getOutputStream());
      response.flushBuffer();
    } else {
      FieldDescriptor cursor = message.getDescriptorForType().findFieldByName(CURSOR);
      write(
          response,
          (cursor == null ? "" : "id: " + message.getField(cursor) + "\n")
              + "data: "
              + ONE_LINE.print(message)
              + "\n\n");
    }
  }

  private static void finish(Route route, Closed closed, HttpServletResponse response)
      throws IOException {
    if (closed.status().isOk()) {
      commit(route, response);
      return;
    }
    RestError error = RestError.of(closed.status(), closed.trailers());
    if (!response.isCommitted()) {
      throw error;
    }
    // Raw bytes have no room for an error. Without its last chunk the body cannot pass for whole.
    if (route.streamsBytes()) {
      throw new CloseNowException(error);
    }
    write(response, "event: error\ndata: " + error.json() + "\n\n");
  }

  private static void write(HttpServletResponse response, String text) throws IOException {
    response.getOutputStream().write(text.getBytes(UTF_8));
    response.flushBuffer();
  }
}
