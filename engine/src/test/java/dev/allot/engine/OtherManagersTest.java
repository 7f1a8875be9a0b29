package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.cluster.LicenceFeature;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import org.junit.jupiter.api.Test;

class OtherManagersTest {
  private final Scenario cluster = Scenario.withNodes(2, 4);

  private void seats(long inUse, List<LicenceFeature.Checkout> checkouts) {
    cluster.apply(new Event.Licences(List.of(new LicenceFeature("MATLAB", 10, inUse, checkouts))));
  }

  @Test
  void aJobsSeatsCountOnceBeforeAndAfterItChecksThemOut() {
    cluster.set(site -> site.licences = Resources.NONE.plus("matlab", 10));
    seats(5, List.of());
    cluster.submit(Ask.job().licence("matlab", 3).on("n1"));
    long waiting = cluster.submit(Ask.job().licence("matlab", 3));
    seats(5, List.of(new LicenceFeature.Checkout("ada", "laptop", 5)));
    seats(
        8,
        List.of(
            new LicenceFeature.Checkout("ada", "laptop", 5),
            new LicenceFeature.Checkout("ada", "N1.example", 3)));
    assertThat(cluster.state(waiting)).isEqualTo(JobState.PENDING);
    assertThat(cluster.why(waiting).toString()).contains("Of the site's 10, 5 are in use outside");
    seats(
        7,
        List.of(
            new LicenceFeature.Checkout("ada", "laptop", 4),
            new LicenceFeature.Checkout("ada", "n1", 3)));
    assertThat(cluster.state(waiting)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void withoutCheckoutsAJobIsTakenToHaveItsSeatsAfterAWhile() {
    cluster.set(site -> site.licences = Resources.NONE.plus("matlab", 10));
    cluster.confirm(cluster.submit(Ask.job().licence("matlab", 3)));
    seats(7, null);
    long waiting = cluster.submit(Ask.job().licence("matlab", 3));
    assertThat(cluster.state(waiting)).isEqualTo(JobState.PENDING);
    cluster.pass(120_000);
    seats(7, null);
    assertThat(cluster.state(waiting)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aJobThatWaitsForOutsideSeatsHoldsNoOtherBack() {
    cluster.set(
        site -> {
          site.useDefaults();
          site.licences = Resources.NONE.plus("matlab", 10);
        });
    seats(10, List.of());
    cluster.submit(Ask.job().tasks(8).licence("matlab", 1));
    cluster.pass(30L * 86_400_000);
    assertThat(cluster.state(cluster.submit(Ask.job().tasks(8)))).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aLimitIsExtendedOnlyIfNoPromisedStartNeedsTheNodes() {
    long id = cluster.submit(Ask.job().tasks(4).seconds(100));
    cluster.apply(new Event.Extend(id, 1, 200));
    assertThat(cluster.job(id).presentRun().limitSeconds()).isEqualTo(200);
    cluster.submit(Ask.job().tasks(8));
    cluster.apply(new Event.Extend(id, 1, 300));
    assertThat(cluster.job(id).presentRun().limitSeconds()).isEqualTo(200);
  }

  @Test
  void aJobThatWasStartedElsewhereRunsEvenWithoutRoom() {
    long first = cluster.submit(Ask.job().tasks(8));
    long second = cluster.submit(Ask.job().tasks(2));
    long third = cluster.submit(Ask.job().tasks(8));
    cluster.apply(
        new Event.StartedElsewhere(
            second, List.of(new NodeAllocation("n2", 2, Resources.of(2, 0), List.of()))));
    cluster.finish(first);
    assertThat(cluster.nodesOf(second)).containsExactly("n2");
    assertThat(cluster.state(third)).isEqualTo(JobState.PENDING);
    cluster.end(second, Event.Cause.CANCELLED, null);
    assertThat(List.of(cluster.state(second), cluster.state(third)))
        .containsExactly(JobState.CANCELLED, JobState.RUNNING);
  }
}
