package dev.allot.testing;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Stops what several test classes share, the latest first, once all tests have run. */
public final class SuiteCleanup implements LauncherSessionListener {
  private static final Deque<AutoCloseable> OPEN = new ConcurrentLinkedDeque<>();

  public static void closeAtExit(AutoCloseable shared) {
    OPEN.push(shared);
  }

  @Override
  public void launcherSessionClosed(LauncherSession launcher) {
    while (!OPEN.isEmpty()) {
      try {
        OPEN.pop().close();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
