package dev.allot.simulator.contention;

import dev.allot.engine.model.jobs.Profile;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.machine.MachineParser;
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
 * How Spread-n-Share compares with the two compact policies. Throughput is the inverse of the mean
 * turnaround time.
 *
 * @param withinTolerance the part of the jobs that took at most their compact, exclusive time over
 *     alpha
 * @param compactShareWithinTolerance the same under compact-share
 * @param spread the part of the jobs that got more nodes than they need
 */
public record SharingComparison(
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
  public static SharingComparison ofMixes(
      int firstSeed, int mixes, double heavyPart, double profileError) {
    Machine machine = MachineParser.of("tree:1x8", 8 * NodeModel.CORES, _ -> {});
    List<SharingComparison> each =
        IntStream.range(firstSeed, firstSeed + mixes)
            .mapToObj(
                seed -> {
                  Random random = new Random(new SplittableRandom(seed).nextLong());
                  List<SyntheticJob> jobs =
                      Stream.generate(() -> draw(random, heavyPart))
                          .limit(JOBS_IN_A_MIX)
                          .map(
                              program ->
                                  new SyntheticJob(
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
    return new SharingComparison(
        mean(each, SharingComparison::overExclusive),
        mean(each, SharingComparison::overShare),
        mean(each, SharingComparison::withinTolerance),
        mean(each, SharingComparison::compactShareWithinTolerance),
        mean(each, SharingComparison::spread));
  }

  /** A logged run time is taken for the job's compact, exclusive time. */
  public static SharingComparison ofLog(
      List<LoggedJob> log, int leaves, int nodesOnEach, double heavyPart) {
    Random random = new Random(1);
    List<SyntheticJob> jobs =
        log.stream()
            .map(
                job ->
                    new SyntheticJob(
                        draw(random, heavyPart),
                        job.processors(),
                        job.submit(),
                        (double) job.run(),
                        job.limit(),
                        job.owner()))
            .toList();
    return of(
        jobs,
        MachineParser.of(
            "tree:" + leaves + "x" + nodesOnEach, leaves * nodesOnEach * NodeModel.CORES, _ -> {}),
        USUAL_PROFILE_ERROR,
        random);
  }

  private static SharingComparison of(
      List<SyntheticJob> jobs, Machine machine, double profileError, Random random) {
    Map<String, Profile> profiles = new HashMap<>();
    Function<Sharing.Mode, List<SharingSimulation.Outcome>> under =
        mode ->
            SharingSimulation.run(
                jobs,
                work ->
                    profiles.computeIfAbsent(
                        work.program().name() + " " + work.cores(),
                        _ -> work.profile(profileError, random)),
                machine,
                new Sharing(mode, Sharing.DEFAULT_TOLERANCE));
    List<SharingSimulation.Outcome> exclusive = under.apply(Sharing.Mode.COMPACT_EXCLUSIVE);
    List<SharingSimulation.Outcome> share = under.apply(Sharing.Mode.COMPACT_SHARE);
    List<SharingSimulation.Outcome> spread = under.apply(Sharing.Mode.SPREAD_N_SHARE);
    double turnaround = mean(spread, SharingSimulation.Outcome::turnaround);
    return new SharingComparison(
        mean(exclusive, SharingSimulation.Outcome::turnaround) / turnaround,
        mean(share, SharingSimulation.Outcome::turnaround) / turnaround,
        within(spread),
        within(share),
        mean(spread, one -> one.nodes() > one.work().compactNodes() ? 1 : 0));
  }

  private static double within(List<SharingSimulation.Outcome> outcomes) {
    return mean(
        outcomes, one -> one.run() <= one.work().seconds() / Sharing.DEFAULT_TOLERANCE ? 1 : 0);
  }

  private static SyntheticProgram draw(Random random, double heavyPart) {
    List<SyntheticProgram> kind =
        random.nextDouble() < heavyPart ? SyntheticProgram.MEMORY_HEAVY : SyntheticProgram.LIGHT;
    return kind.get(random.nextInt(kind.size()));
  }

  private static <T> double mean(List<T> items, ToDoubleFunction<T> value) {
    return items.stream().mapToDouble(value).average().orElseThrow();
  }
}
