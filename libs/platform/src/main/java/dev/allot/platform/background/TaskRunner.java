package dev.allot.platform.background;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.springframework.context.SmartLifecycle;

/**
 * Runs a service's repeating background work. Tasks begin once the service has started, before its
 * ports open, and end after those have closed.
 */
public final class TaskRunner implements SmartLifecycle {
  private final List<Task> tasks = new ArrayList<>();
  private boolean running;

  /**
   * Does the work again and again, with a pause in between, whether or not it fails.
   *
   * @param consequence what the log says when the work begins to fail
   */
  public Task every(Duration pause, String consequence, Runnable work) {
    return repeat(
        pause,
        pause,
        consequence,
        () -> {
          work.run();
          return false;
        });
  }

  /** The same for work that comes in steps. While it fails, the pause doubles up to the longest. */
  public synchronized Task repeat(
      Duration pause, Duration longestPause, String consequence, Task.Step step) {
    Task task = new Task(pause, longestPause, consequence, step);
    tasks.add(task);
    if (running) {
      task.start();
    }
    return task;
  }

  @Override
  public synchronized void start() {
    running = true;
    tasks.forEach(Task::start);
  }

  @Override
  public synchronized void stop() {
    running = false;
    tasks.forEach(Task::stop);
    tasks.clear();
  }

  @Override
  public synchronized boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return 0;
  }
}
