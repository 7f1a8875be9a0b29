package dev.allot.cli.steps.streams;

import com.google.protobuf.ByteString;
import dev.allot.api.internal.v1.StepPort;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.steps.port.StepFrame;
import dev.allot.cli.steps.port.StepLink;
import dev.allot.slurm.submit.tasks.World;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Serves the sattach commands that watch a step. None of them can slow it down. */
public final class Watchers {
  /** How much of the latest output a newcomer is shown. */
  private static final int RECENT_BYTES = 64 << 10;

  /** One that is so far behind is dropped. */
  private static final int MAX_BEHIND_BYTES = 8 << 20;

  private static final int MAX_WATCHERS = 16;
  private static final Duration LONGEST_FAREWELL = Duration.ofSeconds(2);

  private static final class Watcher {
    final StepLink link;
    final BlockingQueue<StepFrame> queue = new LinkedBlockingQueue<>();
    final AtomicLong behind = new AtomicLong();
    final Thread sender = Thread.ofVirtual().unstarted(this::send);

    Watcher(StepLink link) {
      this.link = link;
    }

    /** Returns whether it keeps up. */
    boolean add(StepFrame frame) {
      queue.add(frame);
      return behind.addAndGet(weight(frame)) <= MAX_BEHIND_BYTES;
    }

    void drop() {
      sender.interrupt();
      Thread.startVirtualThread(link::close);
    }

    private void send() {
      try {
        for (boolean more = true; more; ) {
          StepFrame frame = queue.take();
          link.send(frame.kind(), frame.task(), frame.body().toByteArray());
          behind.addAndGet(-weight(frame));
          more = frame.kind() != StepLink.DONE;
        }
      } catch (InterruptedException _) {
        // It has been dropped.
      }
    }
  }

  private final World world;
  private final Deque<StepFrame> recent = new ArrayDeque<>();
  private final List<Watcher> watchers = new ArrayList<>();
  private int recentBytes;
  private boolean over;

  public Watchers(World world) {
    this.world = world;
  }

  /** Answers the sattach that has this ticket, and hands over what it sends until it leaves. */
  public void serve(StepPort port, int ticket, Consumer<StepFrame> orders) {
    try (StepLink link = StepLink.open(port, "answer", List.of("ticket=" + ticket))) {
      Watcher watcher = new Watcher(link);
      try {
        if (admit(watcher)) {
          while (true) {
            orders.accept(link.receive());
          }
        }
      } finally {
        forget(watcher);
      }
    } catch (IOException | CommandException _) {
      // It has left.
    }
  }

  /** The frame's task is a rank. */
  synchronized void pass(StepFrame frame) {
    recent.add(frame);
    recentBytes += weight(frame);
    while (recentBytes > RECENT_BYTES && recent.size() > 1) {
      recentBytes -= weight(recent.remove());
    }
    List.copyOf(watchers).stream().filter(watcher -> !watcher.add(frame)).forEach(this::forget);
  }

  /** Tells them all srun's exit status, and gives them a moment to hear it. */
  public void finish(int status) throws InterruptedException {
    List<Watcher> last;
    synchronized (this) {
      over = true;
      last = List.copyOf(watchers);
    }
    last.forEach(watcher -> watcher.add(new StepFrame(StepLink.DONE, status, ByteString.EMPTY)));
    for (Watcher watcher : last) {
      watcher.sender.join(LONGEST_FAREWELL);
    }
  }

  public synchronized void close() {
    over = true;
    List.copyOf(watchers).forEach(this::forget);
  }

  private synchronized boolean admit(Watcher watcher) {
    if (over || watchers.size() == MAX_WATCHERS) {
      return false;
    }
    List<String> layout =
        new ArrayList<>(
            List.of(
                "tasks=" + world.size(),
                "node_list=" + world.nodeList(),
                "terminal=" + world.steps().getFirst().options().streams().terminal()));
    world
        .members()
        .forEach(
            member ->
                layout.add(
                    "node="
                        + member.node()
                        + ":"
                        + member.ranks().stream()
                            .map(String::valueOf)
                            .collect(Collectors.joining(" "))));
    watcher.add(new StepFrame(StepLink.READY, 0, ByteString.copyFrom(StepFrame.fields(layout))));
    recent.forEach(watcher::add);
    watchers.add(watcher);
    watcher.sender.start();
    return true;
  }

  private synchronized void forget(Watcher watcher) {
    if (watchers.remove(watcher)) {
      watcher.drop();
    }
  }

  private static int weight(StepFrame frame) {
    return frame.body().size() + 64;
  }
}
