package dev.allot.engine.model.jobs;

import dev.allot.engine.model.resources.Request;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job's owner asked for. Before admission, an empty account, QOS or list of partitions means
 * the default.
 *
 * @param partitions it runs in whichever of these can start it first
 * @param reservation empty for none
 * @param limitSeconds {@link #NO_LIMIT}, a limit, or before admission {@link #DEFAULT_LIMIT}
 * @param nice points taken off its priority
 * @param profile its program's, as it was at submission
 */
@RecordBuilder
public record JobSpec(
    String owner,
    String account,
    List<String> partitions,
    String qos,
    String reservation,
    Request request,
    long limitSeconds,
    Timing timing,
    int nice,
    Requeue requeue,
    String name,
    String comment,
    Payload payload,
    @Nullable Profile profile,
    Component component)
    implements JobSpecBuilder.With {

  public static final long NO_LIMIT = 0;
  public static final long DEFAULT_LIMIT = -1;

  /** A job without a limit is planned as if it ran for a year. */
  public static final long HORIZON_SECONDS = 365L * 24 * 3600;

  /** Whether a job runs again after losing a node. */
  public enum Requeue {
    IF_KNOWN_DEAD,
    ALWAYS,
    NEVER
  }

  /**
   * When a job may run. 0 means that a part is not set.
   *
   * @param deadlineMillis it starts only if it will have ended by then
   * @param minSeconds its limit may be cut to as little as this if that starts it sooner
   */
  public record Timing(long beginMillis, long deadlineMillis, long minSeconds) {
    public static final Timing ANY = new Timing(0, 0, 0);
  }

  /**
   * What the engine carries for the service. It only looks whether there is an image.
   *
   * @param attributes all that is only stored and shown, packed by the service
   */
  @RecordBuilder
  public record Payload(
      String requestId,
      String scriptHash,
      String invocationHash,
      JobPaths paths,
      String image,
      String attributes)
      implements JobSpecPayloadBuilder.With {
    public static final Payload NONE = new Payload("", "", "", new JobPaths("", "", ""), "", "");
  }

  /** An ordinary job's. */
  public JobSpec(
      String owner,
      String account,
      List<String> partitions,
      String qos,
      String reservation,
      Request request,
      long limitSeconds,
      Timing timing,
      int nice,
      Requeue requeue,
      String name,
      String comment,
      Payload payload,
      @Nullable Profile profile) {
    this(
        owner,
        account,
        partitions,
        qos,
        reservation,
        request,
        limitSeconds,
        timing,
        nice,
        requeue,
        name,
        comment,
        payload,
        profile,
        Component.NONE);
  }

  /** A job that leaves all but its request to the site. */
  public static JobSpec of(String owner, Request request) {
    return new JobSpec(
        owner,
        "",
        List.of(),
        "",
        "",
        request,
        DEFAULT_LIMIT,
        Timing.ANY,
        0,
        Requeue.IF_KNOWN_DEAD,
        "",
        "",
        Payload.NONE,
        null);
  }

  /** A limit as it is planned with. */
  public static long plannedMillis(long limitSeconds) {
    return (limitSeconds == NO_LIMIT ? HORIZON_SECONDS : limitSeconds) * 1000;
  }

  /** The shortest limit that it would start with. One with no limit takes what time is left. */
  public long shortestMillis() {
    if (timing.minSeconds() > 0) {
      return timing.minSeconds() * 1000;
    }
    boolean bounded = timing.deadlineMillis() > 0 || !reservation.isEmpty();
    return limitSeconds == NO_LIMIT && bounded ? 60_000 : plannedMillis(limitSeconds);
  }

  /**
   * The time that a limit must allow. A job with a least time needs only that, since its limit is
   * cut when it starts.
   */
  public long leastSeconds() {
    return timing.minSeconds() > 0
        ? timing.minSeconds()
        : limitSeconds == NO_LIMIT ? Integer.MAX_VALUE : limitSeconds;
  }
}
