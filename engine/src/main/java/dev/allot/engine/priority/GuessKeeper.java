package dev.allot.engine.priority;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobIndex;
import dev.allot.engine.model.jobs.JobSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link Guesses} up to date. A job that was ranked by a guess is charged at its start as
 * if it would run to its limit, and gets back at its end what it did not use. A restart forgets the
 * guesses and the charges.
 */
public final class GuessKeeper implements JobIndex {
  /** What a run was charged for the time from its guess to its limit. */
  private record Charge(String payer, Balance amount, double guessMillis, double limitMillis) {}

  private final LongSupplier clock;
  private final Map<Long, Charge> open = new HashMap<>();
  private Guesses guesses = Guesses.NONE;

  public GuessKeeper(LongSupplier clock) {
    this.clock = clock;
  }

  public Guesses guesses() {
    return guesses;
  }

  /** Goes on from the guesses of the engine of which this one is a copy. */
  public void adopt(Guesses other) {
    guesses = other;
  }

  /** A job that has not had to wait has gained nothing by its guess, and is not charged. */
  public void started(Job job, Priorities.Base base, Priorities priorities) {
    long now = clock.getAsLong();
    double shortening = priorities.shortening(job.spec(), base, now);
    if (shortening > 0 && now - job.eligibleMillis() >= 1000) {
      double guessed = StrictMath.exp(-shortening);
      double limit = (double) JobSpec.plannedMillis(job.spec().limitSeconds());
      Charge charge =
          new Charge(
              priorities.payer(job.spec()),
              new Balance(base.limitDays() * (1 - guessed), now),
              limit * guessed,
              limit);
      open.put(job.id(), charge);
      guesses = guesses.charged(charge.payer(), charge.amount().days(), now);
    }
  }

  @Override
  public void change(@Nullable Job before, Job after) {
    if (before == null || !before.state().holdsNodes() || after.state().holdsNodes()) {
      return;
    }
    long now = clock.getAsLong();
    long ran = before.presentRun().runMillis(now);
    Charge charge = open.remove(after.id());
    if (charge != null && charge.limitMillis() > charge.guessMillis()) {
      double unused = (charge.limitMillis() - ran) / (charge.limitMillis() - charge.guessMillis());
      guesses =
          guesses.charged(charge.payer(), -charge.amount().at(now) * Math.clamp(unused, 0, 1), now);
    }
    // A run that was sent back to the queue says nothing of how long its job takes.
    if (after.state().hasEnded()) {
      guesses = guesses.afterRun(after.spec().owner(), ran);
    }
  }
}
