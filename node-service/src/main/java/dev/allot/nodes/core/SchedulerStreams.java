package dev.allot.nodes.core;

import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunId;
import dev.allot.nodes.spi.OrderEpoch;
import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.StatusRuntimeException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Accepts orders only from the newest stream of the newest scheduler leader, and closes any other.
 */
final class SchedulerStreams {
  private final Reconciler reconciler;
  private long highestEpoch;

  /** Of the streams of the highest epoch. */
  private long highestStream;

  private @Nullable Session current;

  SchedulerStreams(Reconciler reconciler) {
    this.reconciler = reconciler;
  }

  StreamReceiver<ControlRequest> open(StreamSender<ControlResponse> link) {
    return new Session(link);
  }

  private final class Session implements StreamReceiver<ControlRequest> {
    private final StreamSender<ControlResponse> link;
    private boolean closed;

    /** The runs put so far. Null once the picture is whole. */
    private @Nullable Map<RunId, Run> opening = new LinkedHashMap<>();

    Session(StreamSender<ControlResponse> link) {
      this.link = link;
    }

    @Override
    public void onMessage(ControlRequest request) {
      if (closed) {
        return;
      }
      if (request.getEpoch() <= 0 || (equals(current) && request.getEpoch() != highestEpoch)) {
        close(ApiErrors.invalid("epoch", "must be positive, and the same throughout a stream."));
      } else if (request.getEpoch() < highestEpoch) {
        close(deposed(request.getEpoch()));
      } else if (request.getEpoch() == highestEpoch && request.getStreamNumber() < highestStream) {
        // Its picture lacks the runs put since, which would be killed.
        close(ApiErrors.precondition("The scheduler has opened a newer stream than this one."));
      } else if (request.hasPut() && request.getPut().getSharesCount() == 0) {
        close(ApiErrors.invalid("put.shares", "is empty. Name the run's nodes."));
      } else {
        becomeCurrent(request.getEpoch());
        highestStream = request.getStreamNumber();
        obey(request);
      }
    }

    @Override
    public void onClosed() {
      closed = true;
      if (equals(current)) {
        current = null;
        reconciler.unsync();
      }
    }

    private void becomeCurrent(long epoch) {
      long before = highestEpoch;
      highestEpoch = epoch;
      if (current != null && !equals(current)) {
        current.close(
            before < epoch
                ? deposed(before)
                : ApiErrors.unavailable("A newer stream has replaced this one."));
      }
      current = this;
    }

    private void obey(ControlRequest request) {
      Map<RunId, Run> picture = opening;
      if (picture == null) {
        switch (request.getOrderCase()) {
          case PUT -> reconciler.put(request.getPut());
          case DROP -> reconciler.drop(request.getDrop());
          case SIGNAL -> reconciler.signal(request.getSignal());
          case SYNCED, ORDER_NOT_SET -> closeAsOutOfPlace(request);
        }
        return;
      }
      switch (request.getOrderCase()) {
        case PUT -> picture.put(request.getPut().getId(), request.getPut());
        case DROP -> picture.remove(request.getDrop());
        case SYNCED -> {
          opening = null;
          reconciler.sync(link, new OrderEpoch(highestEpoch, highestStream), picture);
        }
        case SIGNAL, ORDER_NOT_SET -> closeAsOutOfPlace(request);
      }
    }

    private void closeAsOutOfPlace(ControlRequest request) {
      close(ApiErrors.invalid("order", request.getOrderCase() + " has no place here in a stream."));
    }

    private StatusRuntimeException deposed(long epoch) {
      return ApiErrors.precondition(
          "The scheduler of epoch %d has been replaced by that of epoch %d."
              .formatted(epoch, highestEpoch));
    }

    private void close(StatusRuntimeException why) {
      onClosed();
      link.close(why);
    }
  }
}
