package dev.allot.benchmarks.suites;

import dev.allot.benchmarks.rig.AllotCluster;
import dev.allot.benchmarks.rig.ClusterUnderTest;
import dev.allot.benchmarks.rig.Harness;
import dev.allot.benchmarks.rig.Results;
import dev.allot.benchmarks.rig.SlurmCluster;
import java.util.List;
import java.util.Map;

/** Times short steps within one job, in Allot and in Slurm, as the job's script sees them. */
public final class StepsSuite {
  private static final int ROUNDS = 3;
  private static final int STEPS = 1000;
  private static final int MANY_STEPS = 10_000;
  private static final int AT_ONCE = 16;

  private StepsSuite() {}

  public static void measure(Harness harness) throws Exception {
    harness.run(Map.of(), harness.home().resolve("libexec/allot-rehearse").toString());
    Results figures = new Results();
    AllotCluster allot = new AllotCluster(harness);
    allot.addAgents(1, AT_ONCE);
    try (SlurmCluster slurm = new SlurmCluster(harness, 1, AT_ONCE)) {
      for (int round = 0; round < ROUNDS; round++) {
        for (ClusterUnderTest cluster : List.of(slurm, allot)) {
          figures.add(cluster.name() + "_serial", rate(cluster, STEPS, 1), "steps/s");
          figures.add(cluster.name() + "_parallel", rate(cluster, STEPS, AT_ONCE), "steps/s");
        }
      }
    }
    figures.ratio("serial_ratio", "allot_serial", "slurm_serial");
    figures.ratio("parallel_ratio", "allot_parallel", "slurm_parallel");
    figures.add("allot_many", rate(allot, MANY_STEPS, AT_ONCE), "steps/s");
    long began = System.nanoTime();
    figures.add(
        "completed_in_sacct",
        Double.parseDouble(
            allot
                .shell("sacct -nP -j $(cat id) -o JobID,State | grep -c '\\.[0-9]*|COMPLETED'")
                .strip()),
        "steps");
    figures.add("sacct_of_many", Harness.secondsSince(began) * 1000, "ms");
    figures.print();
  }

  /** The first job includes the start of the JVM that serves its owner's steps on the node. */
  private static double rate(ClusterUnderTest cluster, int steps, int atOnce) throws Exception {
    String micros =
        cluster.shell(
            """
        cat >steps.sh <<'END'
        #!/bin/bash
        began=${EPOCHREALTIME/./}
        seq %d | xargs -P %d -I{} srun -Q --exact -n1 /bin/true || exit
        echo $((${EPOCHREALTIME/./} - began))
        END
        sbatch --parsable -W -t 30 -n %d --mem-per-cpu=100M -o steps.out steps.sh >id && tail -1 steps.out
        """
                .formatted(steps, atOnce, AT_ONCE));
    return steps * 1e6 / Long.parseLong(micros.strip());
  }
}
