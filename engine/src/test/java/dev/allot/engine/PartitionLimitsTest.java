package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.accounts.Member;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Sizing;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a partition, its QOS and a membership in it allow. */
class PartitionLimitsTest {
  private final Scenario cluster = Scenario.withNodes(2, 4);

  private void size(Sizing sizing) {
    cluster.set(site -> site.partitions.replaceAll(one -> one.withSizing(sizing)));
  }

  private static Limits running(long jobs) {
    return Limits.NONE.with(Limits.Kind.PER_USER, Map.of(Limits.RUNNING, jobs));
  }

  private List<JobState> statesOf(int jobs, Ask ask) {
    return Stream.generate(() -> cluster.submit(ask)).limit(jobs).map(cluster::state).toList();
  }

  @Test
  void thePartitionsQosDecidesUnlessTheJobsIsOverIt() {
    cluster.set(
        site -> {
          site.qos.add(Qos.unlimited("part", Rank.PLAIN).withLimits(running(1)));
          site.qos.add(Qos.unlimited("more", Rank.PLAIN).withLimits(running(2)));
          site.qos.add(
              Qos.unlimited("over", Rank.PLAIN)
                  .withLimits(running(2))
                  .withFlags(Set.of(Qos.Flag.OVER_PARTITION_QOS)));
          site.partitions.replaceAll(one -> one.withQos("part"));
        });

    assertThat(statesOf(2, job().qos("more"))).containsExactly(JobState.RUNNING, JobState.PENDING);
    assertThat(statesOf(3, job().by("bob").qos("over")))
        .containsExactly(JobState.RUNNING, JobState.RUNNING, JobState.PENDING);
  }

  @Test
  void aMemberMayBeConfinedToOnePartitionWithItsOwnLimits() {
    cluster.set(site -> site.partitions.add(Partition.open("short", null, false, Rank.PLAIN)));
    Terms one = new Terms(1, false, Set.of(), "", 0, running(1), false);
    cluster.use(
        new Tree()
            .account("lab")
            .member(new Member("lab", "ada", true, Terms.PLAIN, Map.of("short", one), true)));

    assertThat(cluster.refusal(job().in("batch")).message()).contains("short");
    assertThat(statesOf(2, job().in("short"))).containsExactly(JobState.RUNNING, JobState.PENDING);
  }

  @Test
  void aBarKeepsJobsWaitingAndSaysSo() {
    cluster.set(site -> site.qos.replaceAll(qos -> qos.withLimits(running(0))));
    long id = cluster.submit(job());
    assertThat(cluster.reason(id).word()).isEqualTo("QOSMaxJobsPerUserLimit");

    cluster.set(site -> site.qos.replaceAll(qos -> qos.withLimits(Limits.NONE)));
    assertThat(cluster.state(id)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void anOversubscribedCpuTakesSoManyJobsAndNeverMoreMemory() {
    size(Sizing.NONE.withJobsPerCpu(2));
    Ask whole = job().cpus(4).memory(Request.Memory.Per.NODE, 1000);

    assertThat(statesOf(3, whole.on("n1")))
        .containsExactly(JobState.RUNNING, JobState.RUNNING, JobState.PENDING);
    assertThat(statesOf(2, whole.on("n2").memory(Request.Memory.Per.NODE, 3000)))
        .containsExactly(JobState.RUNNING, JobState.PENDING);
  }

  @Test
  void aPartitionLeavesTheRestOfANodesCpusToOthers() {
    size(Sizing.NONE.withMaxCpusPerNode(3));
    cluster.set(site -> site.partitions.add(Partition.open("gpu", null, false, Rank.PLAIN)));

    assertThat(statesOf(4, job().on("n1")))
        .containsExactly(JobState.RUNNING, JobState.RUNNING, JobState.RUNNING, JobState.PENDING);
    assertThat(statesOf(1, job().on("n1").in("gpu"))).containsExactly(JobState.RUNNING);
    assertThat(cluster.offer(job().cpus(4))).isInstanceOf(Outcome.Refused.class);
  }

  @Test
  void memoryPastTheMostForACpuTakesMoreCpusAndPastTheMostForANodeIsRefused() {
    size(Sizing.NONE.withMaxMemoryPerCpuMib(500).withMaxMemoryPerNodeMib(1800));

    assertThat(
            cluster
                .job(cluster.submit(job().memory(Request.Memory.Per.NODE, 1200)))
                .presentRun()
                .held())
        .isEqualTo(Resources.of(3, 1200));
    assertThat(cluster.job(cluster.submit(job())).presentRun().held())
        .isEqualTo(Resources.of(1, 500));
    assertThat(cluster.refusal(job().memory(Request.Memory.Per.NODE, 1900)).message())
        .contains("at most 1800 MiB");
  }

  @Test
  void aJobGetsTheFewestNodesOfItsPartitionUnlessItHasAskedForFewer() {
    size(Sizing.NONE.withMinNodes(2));

    assertThat(cluster.nodesOf(cluster.submit(job()))).hasSize(2);
    assertThat(cluster.refusal(job().nodes(1)).message()).contains("no fewer than 2");
  }
}
