package dev.allot.engine.queue;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * One owner's job classes. Every pass looks at the oldest thousand. The rest take turns, a few
 * hundred in each pass, so that one owner cannot make passes slow.
 */
final class OwnerQueues {
  private static final int PER_TURN = 500;

  private final SequencedSet<ClassQueue> later = new LinkedHashSet<>();

  /** The later ones, in the order in which they will be looked at. */
  private final SequencedSet<ClassQueue> rota = new LinkedHashSet<>();

  private List<ClassQueue> latestTurn = List.of();
  private int inView;

  /** How many of the later ones have had no turn since something happened. */
  private int owed;

  /** Returns whether every pass is to look at it. */
  boolean add(ClassQueue classQueue) {
    if (inView < JobQueue.IN_VIEW) {
      inView++;
      return true;
    }
    later.add(classQueue);
    rota.addFirst(classQueue);
    return false;
  }

  /** Returns the class that takes its place in every pass, if one does. */
  @Nullable ClassQueue remove(ClassQueue classQueue) {
    if (later.remove(classQueue)) {
      rota.remove(classQueue);
      return null;
    }
    if (later.isEmpty()) {
      inView--;
      return null;
    }
    ClassQueue next = later.removeFirst();
    rota.remove(next);
    return next;
  }

  boolean isEmpty() {
    return inView == 0;
  }

  boolean isCrowded() {
    return !later.isEmpty();
  }

  void invalidate() {
    owed = later.size();
  }

  boolean isOwedTurns() {
    return owed > 0;
  }

  List<ClassQueue> nextForPass() {
    if (later.size() > PER_TURN) {
      latestTurn.stream().filter(later::contains).forEach(ClassQueue::forgetOptions);
    }
    latestTurn = rota.stream().limit(PER_TURN).toList();
    latestTurn.forEach(rota::addLast);
    owed -= latestTurn.size();
    return latestTurn;
  }
}
