package dev.allot.engine.priority;

/**
 * How long jobs are guessed to run, from their owners' recent runs. A guess orders the queue, and
 * no planned start rests on one. It is immutable.
 *
 * <p>A guess that is too low gains a job a better place. So each account has an allowance for the
 * work that it runs beyond its guesses. A job is ranked by its guess only if the allowance could
 * pay for all of its time limit, and otherwise by that limit.
 */
public final class Guesses {
  /** In days of a whole partition. */
  public static final double ALLOWANCE_DAYS = 0.5;

  /** How much an owner's latest run counts against all their earlier ones. */
  private static final double LATEST = 0.6;

  /** The same for everyone's runs, which stand in for those of an owner who has had none. */
  private static final double LATEST_OF_ALL = 0.02;

  /** How much past runs count against the limit, so that a shorter limit always ranks higher. */
  private static final double TRUST = 0.85;

  private static final long SHORTEST_MILLIS = 10_000;

  public static final Guesses NONE =
      new Guesses(new SnapshotMap<>(), Double.NaN, new SnapshotMap<>());

  /** Running means of the logarithms of run times in seconds. */
  private final SnapshotMap<Double> byOwner;

  private final double ofAll;
  private final SnapshotMap<Balance> overruns;

  private Guesses(SnapshotMap<Double> byOwner, double ofAll, SnapshotMap<Balance> overruns) {
    this.byOwner = byOwner;
    this.ofAll = ofAll;
    this.overruns = overruns;
  }

  /** The logarithm of the time limit over the guess. It is 0 if the job is ranked by its limit. */
  double shortening(String owner, String payer, Priorities.Base base, long nowMillis) {
    double below = base.logLimit() - byOwner.getOrDefault(owner, ofAll);
    return below > 0 && overrun(payer, nowMillis) + base.limitDays() <= ALLOWANCE_DAYS
        ? TRUST * below
        : 0;
  }

  Guesses afterRun(String owner, long runMillis) {
    double run = StrictMath.log(Math.max(SHORTEST_MILLIS, runMillis) / 1000.0);
    double before = byOwner.getOrDefault(owner, run);
    return new Guesses(
        byOwner.with(owner, before + LATEST * (run - before)),
        Double.isNaN(ofAll) ? run : ofAll + LATEST_OF_ALL * (run - ofAll),
        overruns);
  }

  /** A negative charge is a refund. */
  Guesses charged(String payer, double days, long nowMillis) {
    Balance balance = new Balance(Math.max(0, overrun(payer, nowMillis) + days), nowMillis);
    return new Guesses(byOwner, ofAll, overruns.with(payer, balance));
  }

  private double overrun(String payer, long nowMillis) {
    return overruns.getOrDefault(payer, Balance.NONE).at(nowMillis);
  }
}
