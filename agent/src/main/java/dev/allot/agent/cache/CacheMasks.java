package dev.allot.agent.cache;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Divides the cache's ways among jobs, as contiguous masks, which Intel and AMD both accept. */
final class CacheMasks {
  /** The CPUs of some jobs, and the ways that they booked. */
  record Claim(List<Integer> cpus, int ways) {}

  /** A class of service. */
  record Group(List<Integer> cpus, long mask) {}

  /** The rest is the mask of all that is in no group. */
  record Deal(List<Group> groups, long rest) {}

  private CacheMasks() {}

  /**
   * Ways that nobody booked go to the jobs that booked none or, without such jobs, evenly to the
   * others. Masks overlap only where the narrowest allowed, or a suspended job's, leaves no room.
   *
   * @param classes how many groups there may be; the smallest claims share one when they run out
   */
  static Deal deal(List<Claim> claims, int ways, int leastBits, int classes) {
    List<Claim> booked = merged(claims.stream().filter(claim -> claim.ways > 0).toList(), classes);
    int spare =
        Math.max(
            0, ways - booked.stream().mapToInt(claim -> Math.max(leastBits, claim.ways)).sum());
    int dealt = claims.stream().allMatch(claim -> claim.ways > 0) ? spare : 0;
    List<Group> groups = new ArrayList<>();
    int next = 0;
    for (Claim claim : booked) {
      int extra = Math.ceilDiv(dealt, booked.size() - groups.size());
      dealt -= extra;
      int width = Math.min(ways, Math.max(leastBits, claim.ways) + extra);
      int first = Math.min(next, ways - width);
      groups.add(new Group(claim.cpus, run(first, width)));
      next = first + width;
    }
    int rest = Math.max(leastBits, ways - next);
    return new Deal(groups, run(ways - rest, rest));
  }

  static long run(int first, int width) {
    return (-1L >>> (Long.SIZE - width)) << first;
  }

  private static List<Claim> merged(List<Claim> claims, int classes) {
    List<Claim> merged = new ArrayList<>(classes == 0 ? List.of() : claims);
    while (merged.size() > classes) {
      Claim least = Collections.min(merged, Comparator.comparingInt(Claim::ways));
      merged.remove(least);
      Claim second = Collections.min(merged, Comparator.comparingInt(Claim::ways));
      merged.set(
          merged.indexOf(second),
          new Claim(
              Stream.concat(second.cpus.stream(), least.cpus.stream()).toList(),
              least.ways + second.ways));
    }
    return merged;
  }
}
