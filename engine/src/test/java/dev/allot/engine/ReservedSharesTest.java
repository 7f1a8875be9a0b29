package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.policy.Sizing;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reservations of CPUs and licences, and those that meet running jobs. */
class ReservedSharesTest {
  private final Scenario cluster = Scenario.withNodes(2, 4);

  private Reservation course(
      Set<String> nodes, long inSeconds, Map<String, Integer> cpus, Resources licences) {
    return new Reservation(
        "course",
        nodes,
        cluster.now() + inSeconds * 1000,
        7200,
        Reservation.Repeat.NEVER,
        ZoneOffset.UTC,
        new AccessList(Set.of("ada"), Set.of(), Set.of()),
        false,
        cpus,
        licences,
        false);
  }

  private static Ask inCourse() {
    return job().with(spec -> spec.reservation("course"));
  }

  @Test
  void bothSidesKeepToTheirCpusOfANode() {
    cluster.set(
        site -> site.reservations.add(course(Set.of("n1"), 0, Map.of("n1", 3), Resources.NONE)));

    assertThat(Stream.of(job().on("n1"), job().on("n1"), inCourse().cpus(3), inCourse()))
        .map(ask -> cluster.state(cluster.submit(ask)))
        .containsExactly(JobState.RUNNING, JobState.PENDING, JobState.RUNNING, JobState.PENDING);
  }

  @Test
  void bothSidesKeepToTheirLicences() {
    cluster.set(
        site -> {
          site.licences = Resources.NONE.plus("matlab", 3);
          site.reservations.add(course(Set.of(), 0, Map.of(), Resources.NONE.plus("matlab", 2)));
        });

    assertThat(Stream.of(job(), job(), inCourse(), inCourse(), inCourse()))
        .map(ask -> cluster.state(cluster.submit(ask.licence("matlab", 1))))
        .containsExactly(
            JobState.RUNNING,
            JobState.PENDING,
            JobState.RUNNING,
            JobState.RUNNING,
            JobState.PENDING);
  }

  @Test
  void oneOverRunningJobsIsRefusedAndNamesThem() {
    cluster.submit(job().on("n2"));
    long inTheWay = cluster.submit(job().on("n1"));

    Outcome early =
        cluster.set(
            site -> site.reservations.add(course(Set.of("n1"), 1800, Map.of(), Resources.NONE)));
    Outcome later =
        cluster.set(
            site -> site.reservations.set(0, course(Set.of("n1"), 4000, Map.of(), Resources.NONE)));

    assertThat(((Outcome.Refused) early).message()).contains("running job " + inTheWay + ",");
    assertThat(later).isInstanceOf(Outcome.Accepted.class);
  }

  @Test
  void aPartitionThatSharesOrLimitsCpusLeavesAReservationItsPart() {
    cluster.set(
        site -> {
          site.partitions.add(
              Partition.open("shared", null, false, Rank.PLAIN)
                  .withSizing(Sizing.NONE.withJobsPerCpu(2)));
          site.partitions.add(
              Partition.open("half", null, false, Rank.PLAIN)
                  .withSizing(Sizing.NONE.withMaxCpusPerNode(2)));
          site.reservations.add(
              course(Set.of("n1", "n2"), 0, Map.of("n1", 2, "n2", 2), Resources.NONE));
        });
    Ask pair = job().cpus(2).on("n1").in("shared").memory(Request.Memory.Per.NODE, 100);

    assertThat(Stream.of(job().cpus(2).on("n2").in("half"), pair, pair))
        .map(ask -> cluster.state(cluster.submit(ask)))
        .containsExactly(JobState.RUNNING, JobState.RUNNING, JobState.PENDING);
    assertThat(cluster.state(cluster.submit(inCourse().cpus(2).on("n1"))))
        .isEqualTo(JobState.RUNNING);
  }
}
