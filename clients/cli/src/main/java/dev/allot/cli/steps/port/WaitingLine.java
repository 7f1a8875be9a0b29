package dev.allot.cli.steps.port;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lines up the steps of one JVM that ask the same of one job, so that only the first looks again
 * when another step ends. It holds nothing of any caller but its place.
 */
final class WaitingLine implements AutoCloseable {
  private static final Map<Object, WaitingLine> LINES = new HashMap<>();

  private final Object key;
  private final Lock turn = new ReentrantLock(true);
  private int members;

  private WaitingLine(Object key) {
    this.key = key;
  }

  static WaitingLine join(Object key) {
    synchronized (LINES) {
      WaitingLine line = LINES.computeIfAbsent(key, WaitingLine::new);
      line.members++;
      return line;
    }
  }

  /** Held by the step at the front. */
  Lock turn() {
    return turn;
  }

  @Override
  public void close() {
    synchronized (LINES) {
      if (--members == 0) {
        LINES.remove(key);
      }
    }
  }
}
