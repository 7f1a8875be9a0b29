package dev.allot.engine.cluster;

import java.util.Arrays;

/** A sorted list of times, in which a time may occur more than once. */
public final class SortedTimes {
  private long[] times = new long[0];
  private int size;

  public int size() {
    return size;
  }

  public long get(int place) {
    return times[place];
  }

  /** The place of the first time after this one, or the size. */
  public int placeAfter(long millis) {
    return placeAfter(times, size, millis);
  }

  /** Adds the time if the sign is 1, and takes it out again if it is -1. */
  void change(long millis, int sign) {
    int place = placeAfter(millis);
    if (size == times.length && sign > 0) {
      times = Arrays.copyOf(times, 2 * size + 2);
    }
    System.arraycopy(times, place, times, place + sign, size - place);
    size += sign;
    if (sign > 0) {
      times[place] = millis;
    }
  }

  static int placeAfter(long[] sorted, int size, long millis) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] <= millis) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
