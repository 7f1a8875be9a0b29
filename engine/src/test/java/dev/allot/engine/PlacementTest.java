package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.jobs.JobState;
import dev.allot.engine.resources.Request;
import dev.allot.engine.resources.Resources;
import dev.allot.engine.resources.Share;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacementTest {
  @Test
  void sharedJobsPackSoThatWholeNodesStayFree() {
    Scenario cluster = Scenario.withNodes(2, 4);

    long first = cluster.submit(job().cpus(2));
    long second = cluster.submit(job().cpus(2));
    long whole = cluster.submit(job().exclusive());

    assertThat(cluster.nodesOf(second)).isEqualTo(cluster.nodesOf(first));
    assertThat(cluster.job(whole).presentRun().held()).isEqualTo(Resources.of(4, 4000));
  }

  @Test
  void aJobGetsAllItsNodesOrNone() {
    Scenario cluster = Scenario.withNodes(3, 2);
    long narrow = cluster.submit(job());

    long wide = cluster.submit(job().nodes(3).tasksPerNode(2));
    assertThat(cluster.job(wide).run()).isNull();
    assertThat(cluster.reason(wide).word()).isEqualTo("Resources");

    cluster.finish(narrow);
    assertThat(cluster.nodesOf(wide)).containsExactly("n1", "n2", "n3");
  }

  @Test
  void aWideJobIsNotStarvedByLaterOnes() {
    Scenario cluster = Scenario.withNodes(2, 1);
    long first = cluster.submit(job());
    long wide = cluster.submit(job().nodes(2));
    long later = cluster.submit(job().seconds(7200));
    assertThat(cluster.reason(later).word()).isEqualTo("Priority");

    cluster.finish(first);

    assertThat(cluster.state(wide)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void tasksSpreadOverAsFewNodesAsHoldThem() {
    Scenario cluster = Scenario.withNodes(4, 4);

    long id = cluster.submit(job().tasks(6));

    assertThat(cluster.job(id).presentRun().shares())
        .extracting(Share::tasks)
        .containsExactly(4, 2);
  }

  @Test
  void gpusAreGivenByTypeAndKeptFromJobsThatNeedNone() {
    Scenario cluster = new Scenario(List.of(node("g", 4, "v100", "a100"), node("plain", 4)));

    long none = cluster.submit(job());
    long typed = cluster.submit(job().gpus(Request.Gpus.Scope.NODE, 1, "a100"));
    long any = cluster.submit(job().gpus(Request.Gpus.Scope.TASK, 1, ""));

    assertThat(cluster.nodesOf(none)).containsExactly("plain");
    assertThat(cluster.job(typed).presentRun().shares().getFirst().gpuIndices()).containsExactly(1);
    assertThat(cluster.job(any).presentRun().shares().getFirst().gpuIndices()).containsExactly(0);
  }
}
