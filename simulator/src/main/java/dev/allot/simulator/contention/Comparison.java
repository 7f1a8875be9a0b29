package dev.allot.simulator.contention;

import dev.allot.engine.model.jobs.Profile;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.machine.Networks;
import dev.allot.simulator.workload.LoggedJob;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Spread-n-Share against the compact policies. Throughput is one over the mean turnaround.
 *
 * @param withinTolerance the part of the jobs that took at most their compact, exclusive time over
 *     alpha
 * @param compactShareWithinTolerance the same under compact-share
 * @param spread the part of the jobs that got more nodes than they need
 */
public record Comparison(
    double overExclusive,
    double overShare,
    double withinTolerance,
    double compactShareWithinTolerance,
    double spread) {
  public static final double USUAL_PROFILE_ERROR = 0.03;
  private static final int JOBS_IN_A_MIX = 20;
  private static final int CORES_IN_A_MIX = 16;
  private static final int LIMIT_OVER_TIME = 2;

  /**
   * The means over seeded mixes of 20 jobs, which all arrive at once on 8 nodes.
   *
   * @param heavyPart the chance that a job is memory-heavy
   */
  public static Comparison ofMixes(
      int firstSeed, int mixes, double heavyPart, double profileError) {
    Machine machine = Networks.of("tree:1x8", 8 * NodeModel.CORES, _ -> {});
    List<Comparison> each =
        IntStream.range(firstSeed, firstSeed + mixes)
            .mapToObj(
                seed -> {
                  Random random = new Random(new SplittableRandom(seed).nextLong());
                  List<Work> jobs =
                      Stream.generate(() -> draw(random, heavyPart))
                          .limit(JOBS_IN_A_MIX)
                          .map(
                              program ->
                                  new Work(
                                      program,
                                      CORES_IN_A_MIX,
                                      0,
                                      program.seconds(),
                                      (long) LIMIT_OVER_TIME * program.seconds(),
                                      "user"))
                          .toList();
                  return of(jobs, machine, profileError, random);
                })
            .toList();
    return new Comparison(
        mean(each, Comparison::overExclusive),
        mean(each, Comparison::overShare),
        mean(each, Comparison::withinTolerance),
        mean(each, Comparison::compactShareWithinTolerance),
        mean(each, Comparison::spread));
  }

  /** A logged run time is taken for the job's compact, exclusive time. */
  public static Comparison ofLog(
      List<LoggedJob> log, int leaves, int nodesOnEach, double heavyPart) {
    Random random = new Random(1);
    List<Work> jobs =
        log.stream()
            .map(
                job ->
                    new Work(
                        draw(random, heavyPart),
                        job.processors(),
                        job.submit(),
                        (double) job.run(),
                        job.limit(),
                        job.owner()))
            .toList();
    return of(
        jobs,
        Networks.of(
            "tree:" + leaves + "x" + nodesOnEach, leaves * nodesOnEach * NodeModel.CORES, _ -> {}),
        USUAL_PROFILE_ERROR,
        random);
  }

  private static Comparison of(
      List<Work> jobs, Machine machine, double profileError, Random random) {
    Map<String, Profile> profiles = new HashMap<>();
    Function<Sharing.Mode, List<Trial.Outcome>> under =
        mode ->
            Trial.run(
                jobs,
                work ->
                    profiles.computeIfAbsent(
                        work.program().name() + " " + work.cores(),
                        _ -> work.profile(profileError, random)),
                machine,
                new Sharing(mode, Sharing.DEFAULT_TOLERANCE));
    List<Trial.Outcome> exclusive = under.apply(Sharing.Mode.COMPACT_EXCLUSIVE);
    List<Trial.Outcome> share = under.apply(Sharing.Mode.COMPACT_SHARE);
    List<Trial.Outcome> spread = under.apply(Sharing.Mode.SPREAD_N_SHARE);
    double turnaround = mean(spread, Trial.Outcome::turnaround);
    return new Comparison(
        mean(exclusive, Trial.Outcome::turnaround) / turnaround,
        mean(share, Trial.Outcome::turnaround) / turnaround,
        within(spread),
        within(share),
        mean(spread, one -> one.nodes() > one.work().compactNodes() ? 1 : 0));
  }

  private static double within(List<Trial.Outcome> outcomes) {
    return mean(
        outcomes, one -> one.run() <= one.work().seconds() / Sharing.DEFAULT_TOLERANCE ? 1 : 0);
  }

  private static Program draw(Random random, double heavyPart) {
    List<Program> kind = random.nextDouble() < heavyPart ? Program.MEMORY_HEAVY : Program.LIGHT;
    return kind.get(random.nextInt(kind.size()));
  }

  private static <T> double mean(List<T> items, ToDoubleFunction<T> value) {
    return items.stream().mapToDouble(value).average().orElseThrow();
  }
}
