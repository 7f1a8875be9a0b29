package dev.allot.engine.model.jobs;

import dev.allot.engine.model.resources.Request;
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
    @Nullable Profile profile) {
  /** With no profile. */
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
      Payload payload) {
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
        null);
  }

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

  /** What the engine carries for the service. It only looks whether there is an image. */
  public record Payload(
      String requestId,
      String scriptHash,
      String invocationHash,
      JobPaths paths,
      String image,
      Source source) {
    public static final Payload NONE =
        new Payload("", "", "", new JobPaths("", "", ""), "", Source.NONE);
  }

  /** Where a job's script and its input come from. Each part may be empty. */
  public record Source(String command, String submitLine, String stdin) {
    public static final Source NONE = new Source("", "", "");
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
        Payload.NONE);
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

  public Draft edit() {
    return new Draft(this);
  }

  /** A changed copy in the making. */
  public static final class Draft {
    private final JobSpec base;
    private String account;
    private List<String> partitions;
    private String qos;
    private String reservation;
    private Request request;
    private long limitSeconds;
    private Timing timing;
    private int nice;
    private Requeue requeue;
    private String name;
    private String comment;
    private Payload payload;
    private @Nullable Profile profile;

    private Draft(JobSpec base) {
      this.base = base;
      this.account = base.account;
      this.partitions = base.partitions;
      this.qos = base.qos;
      this.reservation = base.reservation;
      this.request = base.request;
      this.limitSeconds = base.limitSeconds;
      this.timing = base.timing;
      this.nice = base.nice;
      this.requeue = base.requeue;
      this.name = base.name;
      this.comment = base.comment;
      this.payload = base.payload;
      this.profile = base.profile;
    }

    public Draft account(String value) {
      account = value;
      return this;
    }

    public Draft partitions(List<String> value) {
      partitions = value;
      return this;
    }

    public Draft qos(String value) {
      qos = value;
      return this;
    }

    public Draft reservation(String value) {
      reservation = value;
      return this;
    }

    public Draft request(Request value) {
      request = value;
      return this;
    }

    public Draft limitSeconds(long value) {
      limitSeconds = value;
      return this;
    }

    public Draft timing(Timing value) {
      timing = value;
      return this;
    }

    public Draft nice(int value) {
      nice = value;
      return this;
    }

    public Draft requeue(Requeue value) {
      requeue = value;
      return this;
    }

    public Draft name(String value) {
      name = value;
      return this;
    }

    public Draft comment(String value) {
      comment = value;
      return this;
    }

    public Draft payload(Payload value) {
      payload = value;
      return this;
    }

    public Draft profile(@Nullable Profile value) {
      profile = value;
      return this;
    }

    public JobSpec done() {
      return new JobSpec(
          base.owner,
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
          profile);
    }
  }
}
