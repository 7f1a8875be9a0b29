package dev.allot.engine.cluster;

import dev.allot.engine.model.resources.Resources;
import java.util.Arrays;

/**
 * How much of some resources is booked over time, as a step function.
 *
 * <p>Use only rises where a booking begins in the future, and there are few of those. So a few
 * searches find the peak within a period, however many bookings end in it.
 */
final class Timeline {
  private String[] names = new String[0];
  private long[] starts = {Window.NOW};

  /** For each step, the amount of each name. */
  private long[] amounts = new long[0];

  private int steps = 1;
  private final SortedTimes rises = new SortedTimes();

  boolean isEmpty() {
    return steps == 1;
  }

  /** Books if the sign is 1, and undoes exactly that if it is -1. */
  void change(Window window, Resources booked, int sign) {
    if (booked.isEmpty()) {
      return;
    }
    int first = split(window.fromMillis());
    int end = split(window.toMillis());
    booked.forEach(
        (name, amount) -> {
          int column = column(name);
          int width = names.length;
          for (int at = first * width + column; at < end * width; at += width) {
            amounts[at] += sign * amount;
          }
        });
    join(end);
    join(first);
    if (!window.beginsNow()) {
      rises.change(window.fromMillis(), sign);
    }
  }

  /** The most that is booked of each resource at any time in the window. */
  Resources peak(Window window) {
    int width = names.length;
    int first = stepAt(window.fromMillis()) * width;
    long[] peak = Arrays.copyOfRange(amounts, first, first + width);
    for (int rise = rises.placeAfter(window.fromMillis());
        rise < rises.size() && rises.get(rise) < window.toMillis();
        rise++) {
      int at = stepAt(rises.get(rise)) * width;
      for (int column = 0; column < width; column++) {
        peak[column] = Math.max(peak[column], amounts[at + column]);
      }
    }
    return Resources.of(names, peak);
  }

  /** The same for one resource. */
  long peak(Window window, String name) {
    int width = names.length;
    int column = 0;
    while (column < width && !names[column].equals(name)) {
      column++;
    }
    if (column == width) {
      return 0;
    }
    long peak = 0;
    int step = stepAt(window.fromMillis());
    do {
      peak = Math.max(peak, amounts[step++ * width + column]);
    } while (hasRises() && step < steps && starts[step] < window.toMillis());
    return peak;
  }

  /** When the amounts first differ from the present ones. */
  long firstChange() {
    return isEmpty() ? Window.NOW : starts[1];
  }

  /** From when nothing is booked. */
  long lastChange() {
    return starts[steps - 1];
  }

  /** Whether any booking begins in the future. */
  boolean hasRises() {
    return rises.size() > 0;
  }

  private int stepAt(long millis) {
    return SortedTimes.placeAfter(starts, steps, millis) - 1;
  }

  /** The step that begins at this time, made if need be. */
  private int split(long millis) {
    int step = stepAt(millis);
    if (starts[step] == millis) {
      return step;
    }
    int width = names.length;
    if (steps == starts.length) {
      starts = Arrays.copyOf(starts, 2 * steps);
      amounts = Arrays.copyOf(amounts, 2 * steps * width);
    }
    System.arraycopy(starts, step, starts, step + 1, steps - step);
    System.arraycopy(amounts, step * width, amounts, (step + 1) * width, (steps - step) * width);
    starts[step + 1] = millis;
    steps++;
    return step + 1;
  }

  /** Removes a step that is the same as the one before. */
  private void join(int step) {
    int width = names.length;
    int at = step * width;
    if (step > 0 && Arrays.equals(amounts, at - width, at, amounts, at, at + width)) {
      steps--;
      System.arraycopy(starts, step + 1, starts, step, steps - step);
      System.arraycopy(amounts, at + width, amounts, at, (steps - step) * width);
    }
  }

  private int column(String name) {
    int found = Arrays.binarySearch(names, name);
    if (found >= 0) {
      return found;
    }
    int column = -found - 1;
    int width = names.length;
    long[] wider = new long[starts.length * (width + 1)];
    for (int at = 0; at < steps * width; at++) {
      wider[at + at / width + (at % width < column ? 0 : 1)] = amounts[at];
    }
    amounts = wider;
    names = Arrays.copyOf(names, width + 1);
    names[width] = name;
    Arrays.sort(names);
    return column;
  }
}
