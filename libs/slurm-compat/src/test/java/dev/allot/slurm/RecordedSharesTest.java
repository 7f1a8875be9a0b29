package dev.allot.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobPriority;
import dev.allot.api.v1.PriorityFactor;
import dev.allot.api.v1.PriorityWeights;
import dev.allot.api.v1.ShareRow;
import dev.allot.slurm.commands.sprio.Sprio;
import dev.allot.slurm.commands.sshare.Sshare;
import dev.allot.slurm.options.Argument;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The expected lines are real Slurm's. */
class RecordedSharesTest {
  private static final PriorityWeights WEIGHTS =
      PriorityWeights.newBuilder()
          .setAge(1000)
          .setFairShare(10_000)
          .setSize(1000)
          .setQos(2000)
          .build();

  private static List<Argument> words(String line) {
    return Argument.ofCommandLine(line.isEmpty() ? List.of() : List.of(line.split(" ", -1)));
  }

  private static List<String> sshare(String line) {
    ShareRow chem =
        ShareRow.newBuilder()
            .setAccount("chem")
            .setDepth(1)
            .setShares(1)
            .setNormalShares(1 / 3.0)
            .setRawUsage(2)
            .setNormalUsage(0.003534)
            .setEffectiveUsage(0.003534)
            .setLevel(94.326656)
            .build();
    ShareRow bob =
        ShareRow.newBuilder()
            .setAccount("chem")
            .setUser("bob")
            .setDepth(2)
            .setShares(1)
            .setNormalShares(0.5)
            .setFairShare(0.75)
            .setLevel(Double.POSITIVE_INFINITY)
            .build();
    return new Sshare(Sshare.TABLE.parse(words(line)))
        .lines(
            List.of(ShareRow.newBuilder().setAccount("root").setRawUsage(299).build(), chem, bob));
  }

  private static Sprio sprio(String line) {
    return new Sprio(Sprio.TABLE.parse(words(line)), Map.of());
  }

  private static Job job(String id, double brevity) {
    JobPriority.Builder priority = JobPriority.newBuilder().setPartition("long");
    factor(priority, "fairShare", 0.25, 10_000);
    factor(priority, "size", 0.425, 1000);
    factor(priority, "qos", 1, 2000);
    factor(priority, "brevity", brevity, 100);
    return Job.newBuilder().setId(id).setOwner("alice").addPriorities(priority).build();
  }

  private static void factor(JobPriority.Builder priority, String name, double value, long weight) {
    double points = value * (double) weight;
    priority
        .setPriority(priority.getPriority() + points)
        .addFactors(
            PriorityFactor.newBuilder()
                .setName(name)
                .setValue(value)
                .setWeight(weight)
                .setPoints(points));
  }

  @Test
  void sshareHasSlurmsColumns() {
    assertThat(sshare("-a"))
        .containsExactly(
            "Account                    User  RawShares  NormShares    RawUsage  EffectvUsage  FairShare ",
            "-------------------- ---------- ---------- ----------- ----------- ------------- ---------- ",
            "root                                          0.000000         299      1.000000            ",
            " chem                                    1    0.333333           2      0.003534            ",
            "  chem                      bob          1    0.500000           0      0.000000   0.750000 ");
    assertThat(sshare("-l -a -n -P"))
        .containsExactly(
            "root|||0.000000|299||1.000000||||",
            " chem||1|0.333333|2|0.003534|0.003534||94.326656||",
            "  chem|bob|1|0.500000|0|0.000000|0.000000|0.750000|inf||");
    assertThat(sshare("-U -n -P")).containsExactly("chem|bob|1|0.500000|0|0.000000|0.750000");
  }

  @Test
  void sprioHasSlurmsColumns() {
    List<Job> jobs = List.of(job("43", 0));
    assertThat(sprio("").lines(jobs, WEIGHTS))
        .containsExactly(
            "          JOBID PARTITION   PRIORITY       SITE        AGE  FAIRSHARE    JOBSIZE        QOS",
            "             43 long            4925          0          0       2500        425       2000");
    assertThat(sprio("-l").lines(jobs, WEIGHTS))
        .containsExactly(
            "          JOBID PARTITION     USER   PRIORITY       SITE        AGE      ASSOC  FAIRSHARE    JOBSIZE  PARTITION        QOS        NICE                 TRES",
            "             43 long         alice       4925          0          0          0       2500        425          0       2000           0                     ");
    assertThat(sprio("-n").lines(jobs, WEIGHTS).getFirst())
        .isEqualTo(
            "          JOBID PARTITION PRIORITY   AGE        FAIRSHARE  JOBSIZE    QOS       ");
    assertThat(sprio("-w -h").weights(WEIGHTS))
        .containsExactly(
            "        Weights                               1       1000      10000       1000       2000");
    assertThat(sprio("-j 99999").lines(List.of(), WEIGHTS))
        .containsExactly("Unable to find jobs matching user/id(s) specified");
  }

  @Test
  void factorsThatSlurmLacksAreInTheSiteColumn() {
    assertThat(sprio("-h -S -y -o %i,%Y,%S,%v").lines(List.of(job("1", 0), job("2", 0.5)), WEIGHTS))
        .containsExactly("2,4975,50,0.5000000", "1,4925,0,0.0000000");
    assertThatThrownBy(() -> sprio("-o %z")).hasMessageContaining("'z' is not a column");
  }
}
