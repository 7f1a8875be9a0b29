package dev.allot.simulation;

import dev.allot.nodes.spi.streams.StreamReceiver;
import dev.allot.nodes.spi.streams.StreamSender;
import io.grpc.StatusRuntimeException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * A stream between two lives: in order, with delays, until it is cut or one of them dies. A message
 * may come twice. Some are stalled from the start, and bring their first requests after the client
 * has given them up.
 */
final class Wire<Q, A> implements StreamSender<A> {
  private static final int LONGEST_DELAY = 40;

  private final World world;
  private final World.Life client;
  private final World.Life server;
  private final Queue<Q> requests = new ArrayDeque<>();
  private final Queue<A> answers = new ArrayDeque<>();
  private final Consumer<A> onAnswer;
  private final Runnable onEnd;
  private final long stalledUntil;
  private StreamReceiver<Q> inbox;
  private boolean cut;

  Wire(World world, World.Life client, World.Life server, Consumer<A> onAnswer, Runnable onEnd) {
    this.world = world;
    this.client = client;
    this.server = server;
    this.onAnswer = onAnswer;
    this.onEnd = onEnd;
    boolean stalled = world.unlucky(4);
    stalledUntil = stalled ? world.now + world.random.nextInt(15_000) : 0;
    if (stalled) {
      client.after(world.random.nextInt(1000), this::cut);
    }
    watch();
  }

  void accept(StreamReceiver<Q> accepted) {
    inbox = accepted;
  }

  void request(Q message) {
    world.mayCrash();
    if (cut) {
      return;
    }
    if (world.unlucky(100)) {
      request(message);
    }
    requests.add(message);
    Runnable arrival = () -> inbox.onMessage(requests.remove());
    if (stalledUntil > 0) {
      server.after(stallMillis(), arrival);
    } else {
      deliver(server, arrival);
    }
  }

  @Override
  public void send(A message) {
    world.mayCrash();
    if (world.unlucky(100)) {
      send(message);
    }
    answers.add(message);
    deliver(client, () -> onAnswer.accept(answers.remove()));
  }

  @Override
  public void close(StatusRuntimeException why) {
    cut();
  }

  /** Loses what is on its way, unless that is stalled. Each end learns of it in its own time. */
  void cut() {
    if (!cut) {
      cut = true;
      client.after(world.random.nextInt(500), onEnd);
      if (inbox != null) {
        server.after(stallMillis() + world.random.nextInt(3000), inbox::onClosed);
      }
    }
  }

  private long stallMillis() {
    return Math.max(0, stalledUntil - world.now);
  }

  private void deliver(World.Life receiver, Runnable next) {
    receiver.after(
        world.random.nextInt(LONGEST_DELAY),
        () -> {
          if (client.isIsolated() || server.isIsolated()) {
            cut();
          } else if (!cut) {
            next.run();
          }
        });
  }

  private void watch() {
    world.after(
        world.random.nextInt(200, 1000),
        () -> {
          if (!client.alive || !server.alive || world.unlucky(100)) {
            cut();
          } else if (!cut) {
            watch();
          }
        });
  }
}
