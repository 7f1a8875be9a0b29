package dev.allot.scheduler.links.nodes;

import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.NodeControlServiceGrpc;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.Job;
import dev.allot.scheduler.commit.Command;
import dev.allot.scheduler.commit.OrderSink;
import dev.allot.scheduler.links.ServiceChannels;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a stream to the node service open until its thread is interrupted. When a stream breaks,
 * its unsent orders are dropped. That is safe, because the next stream begins by listing every run
 * that should exist.
 */
public final class NodeLink implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeLink.class);
  private static final int BEHIND = 2000;

  /** Asking for one event at a time would cost two changes of thread for each. */
  private static final int READ_AHEAD = 256;

  /**
   * A stream that broke before the node service had said all is tried again after a growing pause.
   */
  private static final RetryPolicy<Boolean> UNTIL_SYNCED =
      RetryPolicy.<Boolean>builder()
          .handleResult(false)
          .abortOn(InterruptedException.class)
          .withMaxRetries(-1)
          .withBackoff(Duration.ofMillis(75), Duration.ofMillis(750))
          .withJitter(0.3)
          .build();

  /** Past so many the stream is given up, and the next one says only how things stand. */
  private static final int MOST_WAITING_ORDERS = 500_000;

  private final ServiceChannels peers;
  private final Consumer<Command> writer;

  /** Gets each report, for what the engine has no use for. */
  private final Consumer<RunReport> samples;

  private OrderEncoder encoder;
  private volatile boolean warned;

  public NodeLink(
      ServiceChannels peers,
      OrderEncoder encoder,
      Consumer<Command> writer,
      Consumer<RunReport> samples) {
    this.samples = samples;
    this.peers = peers;
    this.encoder = encoder;
    this.writer = writer;
  }

  @Override
  public void run() {
    try {
      while (true) {
        Boolean _ = Failsafe.with(UNTIL_SYNCED).get(this::converse);
        Thread.sleep(UNTIL_SYNCED.getConfig().getDelay());
      }
    } catch (InterruptedException | FailsafeException _) {
      LOG.debug("The term is over, and with it the stream to the node service");
    }
  }

  /** Returns when the stream has ended, with whether it had brought the whole inventory. */
  private boolean converse() throws InterruptedException {
    ClientCall<ControlRequest, ControlResponse> call =
        peers
            .nodes()
            .channel()
            .newCall(
                NodeControlServiceGrpc.getControlMethod(),
                CallOptions.DEFAULT.withCallCredentials(peers.identity()).withWaitForReady());
    Sender sender = new Sender(call, encoder);
    encoder = encoder.next();
    Receiver receiver = new Receiver(call, sender);
    call.start(receiver, new Metadata());
    call.request(READ_AHEAD);
    Thread sending = Thread.ofVirtual().name("node-orders").start(sender);
    writer.accept(new Command.Attach(sender));
    try {
      Status end = receiver.end.take();
      if (!end.isOk() && !warned) {
        LOG.warn(
            "No job starts until the node service answers: {}",
            end.asException().getMessage()
                + (end.getCause() == null ? "" : " (" + end.getCause() + ")"));
        warned = true;
      }
      return receiver.decoder.isSynced();
    } finally {
      sender.open = false;
      sending.interrupt();
      call.cancel("The scheduler closed the stream", null);
      writer.accept(new Command.Apply(new Event.InventoryLost()));
    }
  }

  /** Passes events on to the writer. */
  private final class Receiver extends ClientCall.Listener<ControlResponse> {
    private final BlockingQueue<Status> end = new ArrayBlockingQueue<>(1);
    private final EventDecoder decoder =
        new EventDecoder(event -> writer.accept(new Command.Apply(event)));
    private final ClientCall<?, ?> call;
    private final Sender sender;

    Receiver(ClientCall<?, ?> call, Sender sender) {
      this.call = call;
      this.sender = sender;
    }

    @Override
    public void onMessage(ControlResponse response) {
      samples.accept(response.getReport());
      decoder.accept(response);
      if (warned && decoder.isSynced()) {
        LOG.info("The node service is back");
        warned = false;
      }
      call.request(1);
    }

    @Override
    public void onReady() {
      sender.room.release();
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      end.add(status);
    }
  }

  /** Takes orders from the writer, and sends them on a thread that may wait. */
  private static final class Sender implements OrderSink, Runnable {
    private final ClientCall<ControlRequest, ControlResponse> call;
    private final OrderEncoder encoder;

    /** Encoded only when their turn comes, so that no more than one script is in memory. */
    private final BlockingQueue<Supplier<ControlRequest>> waiting = new LinkedBlockingQueue<>();

    private final Semaphore room = new Semaphore(0);
    private volatile boolean open = true;
    private long mostWaiting = MOST_WAITING_ORDERS;

    Sender(ClientCall<ControlRequest, ControlResponse> call, OrderEncoder encoder) {
      this.call = call;
      this.encoder = encoder;
    }

    @Override
    public void sync(List<Job> jobsOnNodes) {
      mostWaiting += jobsOnNodes.size();
      send(jobsOnNodes.stream().<Decisions.Order>map(Decisions.Put::new).toList());
      waiting.add(encoder::synced);
    }

    @Override
    public boolean isBehind() {
      return open && waiting.size() > BEHIND;
    }

    @Override
    public void send(List<Decisions.Order> orders) {
      if (open && waiting.size() > mostWaiting) {
        open = false;
        call.cancel("The node service does not keep up with its orders", null);
      }
      if (open) {
        orders.forEach(order -> waiting.add(() -> encoder.encode(order)));
      }
    }

    @Override
    public void run() {
      try {
        while (open) {
          ControlRequest order = waiting.take().get();
          room.drainPermits();
          while (!call.isReady()) {
            room.acquire();
          }
          call.sendMessage(order);
        }
      } catch (InterruptedException _) {
        LOG.debug("The stream to the node service has ended");
      } catch (RuntimeException failure) {
        call.cancel("An order could not be prepared: " + failure, failure);
      }
    }
  }
}
