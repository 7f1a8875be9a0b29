package dev.allot.engine.priority.fairshare;

import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;

/** What each user's runs in each partition add to their usage in a second. */
final class RunningRates {
  /** Rates are summed in whole millionths, so that adding and taking away leaves no dust. */
  private static final double GRAIN = 1e-6;

  private final Map<FairShare.Runner, Long> grains = new LinkedHashMap<>();

  void add(Job job, double rate) {
    JobSpec spec = job.spec();
    long change = (long) Math.rint(rate / GRAIN);
    if (change != 0) {
      grains.merge(
          new FairShare.Runner(
              job.presentRun().partition(),
              Ranking.of(spec.request()),
              spec.account(),
              spec.owner()),
          change,
          (one, other) -> one + other == 0 ? null : one + other);
    }
  }

  void forEach(ObjDoubleConsumer<FairShare.Runner> action) {
    grains.forEach((runner, sum) -> action.accept(runner, sum * GRAIN));
  }
}
