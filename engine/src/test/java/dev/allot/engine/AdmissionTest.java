package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.engine.model.policy.Sizing;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AdmissionTest {
  private final Scenario cluster =
      new Scenario(List.of(node("a", 4), node("b", 8, "a100", "a100")));

  static Stream<Arguments> impossible() {
    return Stream.of(
        Arguments.of(job().cpus(9), "resources.cpusPerTask", "needs 9 CPUs on one node"),
        Arguments.of(job().nodes(3), "resources.nodes", "needs 3 suitable nodes"),
        Arguments.of(job().tasks(13), "resources.tasks", "room for 13 tasks"),
        Arguments.of(job().nodes(2).tasks(1), "resources.tasks", "cannot use 2 nodes"),
        Arguments.of(
            job().memory(Request.Memory.Per.NODE, 8001), "resources.memoryPerNodeMib", "8,001 MiB"),
        Arguments.of(
            job().cpus(8).memory(Request.Memory.Per.CPU, Long.MAX_VALUE / 2),
            "resources.memoryPerCpuMib",
            "of memory"),
        Arguments.of(job().gpus(Request.Gpus.Scope.NODE, 1, "h100"), "resources.gpus", "h100"),
        Arguments.of(job().gpus(Request.Gpus.Scope.JOB, 3, ""), "resources.gpus", "3 GPUs"),
        Arguments.of(job().on("nowhere"), "resources.nodeList", "no node nowhere"),
        Arguments.of(job().on("a").cpus(5), "resources.nodeList", "node a"),
        Arguments.of(job().qos("gold"), "qos", "Name one of: normal"),
        Arguments.of(job().licence("matlab", 1), "resources.licences", "no licence matlab"),
        Arguments.of(job().timing(0, 2_000_000, 0), "deadline", "at the soonest"),
        Arguments.of(job().timing(0, 0, 3601), "minTime", "longer than the time limit"),
        Arguments.of(job().after(Dependencies.Kind.AFTER_OK, 1), "dependency", "no job 1"),
        Arguments.of(job().in("batch", "debug"), "partition", "no partition debug"),
        Arguments.of(job().in("debug"), "partition", "Name one of: batch"));
  }

  @ParameterizedTest
  @MethodSource("impossible")
  void aJobThatCouldNeverStartIsRefusedByField(Ask ask, String field, String words) {
    Outcome.Refused refused = (Outcome.Refused) cluster.offer(ask);

    assertThat(refused.field()).isEqualTo(field);
    assertThat(refused.message()).contains(words);
    assertThat(cluster.jobs()).isEmpty();
  }

  @Test
  void aBatchIsAdmittedWholeOrNotAtAll() {
    Outcome.Refused refused = (Outcome.Refused) cluster.offer(job(), job().cpus(99), job());

    assertThat(refused.item()).isEqualTo(1);
    assertThat(cluster.submit(job())).isEqualTo(1);
  }

  @Test
  void aPartitionGivesDefaultsAndHoldsItsLimit() {
    cluster.set(
        site ->
            site.partitions.add(
                new Partition(
                    "short",
                    Set.of("a"),
                    false,
                    60,
                    600,
                    500,
                    0,
                    AccessList.EVERYONE,
                    Set.of(),
                    Rank.PLAIN,
                    false,
                    null,
                    null,
                    Sharing.DEFAULT,
                    "",
                    Sizing.NONE,
                    "",
                    Set.of(),
                    false,
                    false)));

    long id = cluster.submit(job().in("short").cpus(2).seconds(JobSpec.DEFAULT_LIMIT));

    assertThat(cluster.job(id).spec().limitSeconds()).isEqualTo(60);
    assertThat(cluster.job(id).presentRun().held()).isEqualTo(Resources.of(2, 1000));
    assertThat(((Outcome.Refused) cluster.offer(job().in("short").seconds(601))).field())
        .isEqualTo("timeLimit");
  }

  @Test
  void aDrainedNodeStillCountsAsOneThatCouldRunTheJob() {
    cluster.apply(new Event.NodeChanged(Scenario.drained(node("b", 8))));

    long id = cluster.submit(job().on("b"));

    assertThat(cluster.reason(id).word()).isEqualTo("ReqNodeNotAvail");
    assertThat(cluster.reason(id).message()).endsWith("are back: b.");
  }

  @Test
  void aPartitionWithJobsCannotBeDeleted() {
    cluster.submit(job());

    assertThat(cluster.set(site -> site.partitions.clear())).isInstanceOf(Outcome.Refused.class);
  }
}
