package dev.allot.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The jobs that wait only for their turn, by class. A pass begins with the oldest of each. */
public final class JobQueue implements JobIndex {
  /** How many of one owner's classes every pass looks at. */
  public static final int IN_VIEW = 1000;

  private final Map<JobClass, Line> lines = new LinkedHashMap<>();
  private final Set<Line> inView = new LinkedHashSet<>();
  private final Map<String, OwnersLines> owners = new HashMap<>();
  private final SortedMap<String, OwnersLines> crowded = new TreeMap<>();

  public boolean isEmpty() {
    return lines.isEmpty();
  }

  /** How many classes every pass looks at. */
  public int size() {
    return inView.size();
  }

  /** Something has happened that may let a job start whose turn is past. */
  public void disturb() {
    crowded.values().forEach(OwnersLines::disturb);
  }

  /** The classes for one pass. */
  List<Line> takeTurn() {
    List<Line> turn = new ArrayList<>(inView);
    crowded.values().forEach(owner -> turn.addAll(owner.takeTurn()));
    return turn;
  }

  boolean isOwedTurns() {
    return crowded.values().stream().anyMatch(OwnersLines::isOwedTurns);
  }

  /** The owners who have more classes than every pass looks at. */
  Set<String> crowdedOwners() {
    return Set.copyOf(crowded.keySet());
  }

  Line lineOf(Job queued) {
    return requireNonNull(lines.get(JobClass.of(queued)));
  }

  /** Those that every pass looks at. */
  Collection<Line> lines() {
    return inView;
  }

  @Override
  public void change(@Nullable Job before, Job after) {
    Line left = null;
    if (before != null && before.isQueued()) {
      left = lineOf(before);
      left.remove(before);
    }
    if (after.isQueued()) {
      lines.computeIfAbsent(JobClass.of(after), this::open).add(after);
    }
    if (left != null && left.jobs.isEmpty()) {
      close(left);
    }
  }

  private Line open(JobClass jobClass) {
    Line line = new Line(jobClass);
    String name = jobClass.spec().owner();
    OwnersLines owner = owners.computeIfAbsent(name, _ -> new OwnersLines());
    if (owner.add(line)) {
      inView.add(line);
    } else {
      crowded.put(name, owner);
    }
    return line;
  }

  private void close(Line line) {
    lines.remove(line.jobClass);
    inView.remove(line);
    String name = line.jobClass.spec().owner();
    OwnersLines owner = requireNonNull(owners.get(name));
    Optional.ofNullable(owner.remove(line)).ifPresent(inView::add);
    if (!owner.isCrowded()) {
      crowded.remove(name);
    }
    if (owner.isEmpty()) {
      owners.remove(name);
    }
  }
}
