package dev.allot.benchmarks.rig;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.random.RandomGenerator;

/**
 * A synthetic workload with the proportions of CEA Curie's log in the Parallel Workloads Archive:
 * 45% of jobs on one core and 3% on over 1,024, a third asking for a day, and 21 shapes for each
 * user. Each user has an environment of 4 KB.
 */
public final class SyntheticWorkload {
  public static final int USERS = 1000;
  private static final int SHAPES_PER_USER = 21;
  private static final int VARIABLES = 40;
  private static final int[] TASKS = {1, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 8192};
  private static final int[] TASKS_PERCENT = {45, 4, 7, 7, 7, 5, 9, 6, 5, 2, 2, 1};
  private static final int[] MINUTES = {10, 15, 30, 60, 120, 150, 240, 480, 720, 1200, 1440};
  private static final int[] MINUTES_PERCENT = {9, 7, 13, 8, 6, 4, 5, 5, 4, 4, 35};

  private final List<List<JobShape>> shapes = new ArrayList<>();

  public SyntheticWorkload() {
    RandomGenerator random = new SplittableRandom(1);
    for (int user = 0; user < USERS; user++) {
      Map<String, String> environment = new HashMap<>();
      for (int variable = 0; variable < VARIABLES; variable++) {
        byte[] noise = new byte[45];
        random.nextBytes(noise);
        environment.put("VARIABLE_" + variable, HexFormat.of().formatHex(noise));
      }
      List<JobShape> own = new ArrayList<>();
      while (own.size() < SHAPES_PER_USER) {
        own.add(
            new JobShape(
                user,
                pick(TASKS, TASKS_PERCENT, random),
                pick(MINUTES, MINUTES_PERCENT, random),
                "./program " + user + " " + own.size(),
                environment));
      }
      shapes.add(own);
    }
  }

  /** So many jobs of one user. */
  public List<JobShape> of(int user, int count, long seed) {
    return new SplittableRandom(seed * USERS + user)
        .ints(count, 0, SHAPES_PER_USER)
        .mapToObj(shapes.get(user)::get)
        .toList();
  }

  /** Submits so many jobs, which all users share equally. */
  public void queue(AllotCluster allot, int jobs) throws InterruptedException, ExecutionException {
    allot.submitInBatches(3, USERS, user -> of(user, jobs / USERS, jobs));
  }

  /** For each user, a job of one core. */
  public List<JobShape> serial() {
    return shapes.stream()
        .map(List::getFirst)
        .map(shape -> new JobShape(shape.user(), 1, 5, shape.command(), shape.environment()))
        .toList();
  }

  private static int pick(int[] values, int[] percents, RandomGenerator random) {
    int place = 0;
    for (int left = random.nextInt(100); left >= percents[place]; place++) {
      left -= percents[place];
    }
    return values[place];
  }
}
