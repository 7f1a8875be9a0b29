package dev.allot.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobIndex;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The jobs that wait only for their turn, by class. A pass begins with the oldest of each. */
public final class JobQueue implements JobIndex {
  private final Map<JobClass, Line> lines = new LinkedHashMap<>();

  public boolean isEmpty() {
    return lines.isEmpty();
  }

  /** How many classes. */
  public int size() {
    return lines.size();
  }

  Line lineOf(Job queued) {
    return requireNonNull(lines.get(JobClass.of(queued)));
  }

  Collection<Line> lines() {
    return lines.values();
  }

  @Override
  public void change(@Nullable Job before, Job after) {
    Line left = null;
    if (before != null && before.isQueued()) {
      left = lineOf(before);
      left.remove(before);
    }
    if (after.isQueued()) {
      lines.computeIfAbsent(JobClass.of(after), Line::new).add(after);
    }
    if (left != null && left.jobs.isEmpty()) {
      lines.remove(left.jobClass);
    }
  }
}
