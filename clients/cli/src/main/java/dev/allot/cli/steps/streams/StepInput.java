package dev.allot.cli.steps.streams;

import dev.allot.cli.shell.Attendant;
import dev.allot.cli.steps.port.StepLink;
import dev.allot.cli.steps.port.StepNodes;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Feeds a step's tasks. One piece is under way at a time, so input is read no faster than the
 * slowest task reads.
 */
public final class StepInput {
  private final StepNodes nodes;
  private final Set<Integer> takers = ConcurrentHashMap.newKeySet();
  private final List<Semaphore> taken;

  /** The takers are the indices of the nodes that have a task which reads this input. */
  public StepInput(StepNodes nodes, IntStream takers) {
    this.nodes = nodes;
    takers.forEach(this.takers::add);
    taken = Stream.generate(() -> new Semaphore(0)).limit(nodes.size()).toList();
  }

  /** Passes on the caller's input until it ends, nobody reads it, or this thread is interrupted. */
  public void feedFrom(Attendant caller) {
    try {
      for (boolean open = true; open && !takers.isEmpty(); ) {
        byte[] piece = caller.readInput();
        feed(piece);
        open = piece.length > 0;
      }
    } catch (InterruptedException _) {
      // The step is over.
    }
  }

  /** Returns once the piece is taken. An empty one ends the input. */
  public synchronized void feed(byte[] piece) throws InterruptedException {
    List<Integer> present = List.copyOf(takers);
    present.forEach(index -> nodes.link(index).send(StepLink.INPUT, 0, piece));
    for (int index : present) {
      taken.get(index).acquire();
    }
  }

  /** A node has taken the last piece, or is gone. */
  public void taken(int index, boolean wantsMore) {
    if (!wantsMore) {
      takers.remove(index);
    }
    taken.get(index).release();
  }
}
