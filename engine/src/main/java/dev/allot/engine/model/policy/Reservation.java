package dev.allot.engine.model.policy;

import dev.allot.engine.model.resources.Resources;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Nodes that are set aside for a period, once or repeatedly.
 *
 * <p>Each repeat begins at the same local time as the first, and lasts the same number of real
 * seconds. If a change to summer time skips that local time, the repeat begins later by the length
 * of the gap. If the local time occurs twice, it begins at the first.
 *
 * @param members the nodes' names, or null for every node
 * @param maintenance whether it also keeps out the jobs of other reservations
 * @param cpus for the nodes of which it has only a part, how many CPUs
 * @param ignoresJobs whether it may be made over running jobs
 */
public record Reservation(
    String name,
    @Nullable Set<String> members,
    long startMillis,
    long seconds,
    Repeat repeat,
    ZoneId zone,
    AccessList access,
    boolean maintenance,
    Map<String, Integer> cpus,
    Resources licences,
    boolean ignoresJobs) {

  private static final int MEETING_STEPS = 64;

  /** One of whole nodes alone, whatever runs on them. */
  public Reservation(
      String name,
      @Nullable Set<String> members,
      long startMillis,
      long seconds,
      Repeat repeat,
      ZoneId zone,
      AccessList access,
      boolean maintenance) {
    this(
        name,
        members,
        startMillis,
        seconds,
        repeat,
        zone,
        access,
        maintenance,
        Map.of(),
        Resources.NONE,
        true);
  }

  /** On which days it comes again. */
  public enum Repeat {
    NEVER,
    DAILY,
    WEEKDAYS,
    WEEKENDS,
    WEEKLY
  }

  /** One occurrence. */
  public record Span(long fromMillis, long toMillis) {}

  public boolean contains(String node) {
    return members == null || members.contains(node);
  }

  /** Whether it has only licences, so that its jobs run on nodes as any others do. */
  public boolean hasNoNodes() {
    return members != null && members.isEmpty();
  }

  public boolean isInForce(long millis) {
    return endingAfter(millis).filter(span -> span.fromMillis() <= millis).isPresent();
  }

  /**
   * Whether both are ever in force at once, from a time on. Two that repeat show that within a few
   * weeks.
   */
  public boolean meets(Reservation other, long fromMillis) {
    long at = fromMillis;
    for (int steps = 0; steps < MEETING_STEPS; steps++) {
      Span own = endingAfter(at).orElse(null);
      Span theirs = other.endingAfter(at).orElse(null);
      if (own == null || theirs == null) {
        return false;
      }
      at = Math.max(own.fromMillis(), theirs.fromMillis());
      if (at < Math.min(own.toMillis(), theirs.toMillis())) {
        return true;
      }
    }
    return false;
  }

  /** The occurrence that is under way at a time, or else the next, if there is one. */
  public Optional<Span> endingAfter(long millis) {
    long length = seconds * 1000;
    if (startMillis + length > millis && (repeat == Repeat.NEVER || comesOn(local(startMillis)))) {
      return Optional.of(new Span(startMillis, startMillis + length));
    }
    if (repeat == Repeat.NEVER) {
      return Optional.empty();
    }
    LocalDateTime first = local(startMillis);
    LocalDate day = local(Math.max(startMillis, millis - length)).toLocalDate().minusDays(1);
    for (; ; day = day.plusDays(1)) {
      LocalDateTime next = day.atTime(first.toLocalTime());
      long from = next.atZone(zone).toInstant().toEpochMilli();
      if (next.isAfter(first) && comesOn(next) && from + length > millis) {
        return Optional.of(new Span(from, from + length));
      }
    }
  }

  /** The first time after this one at which an occurrence begins or ends. */
  public long edgeAfter(long millis) {
    return endingAfter(millis)
        .map(span -> span.fromMillis() > millis ? span.fromMillis() : span.toMillis())
        .orElse(Long.MAX_VALUE);
  }

  private boolean comesOn(LocalDateTime time) {
    boolean weekend = time.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0;
    return switch (repeat) {
      case NEVER -> false;
      case DAILY -> true;
      case WEEKDAYS -> !weekend;
      case WEEKENDS -> weekend;
      case WEEKLY -> time.getDayOfWeek() == local(startMillis).getDayOfWeek();
    };
  }

  private LocalDateTime local(long millis) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone);
  }
}
