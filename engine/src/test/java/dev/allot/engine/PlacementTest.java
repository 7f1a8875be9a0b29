package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.Set;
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
  void featuresAreMatchedWithAndAndOr() {
    Scenario cluster =
        new Scenario(
            List.of(
                with("a", 0, "intel"),
                with("b", 0, "amd", "ib"),
                with("c", 0, "intel", "ib"),
                with("d", 0, "amd")));

    long both = cluster.submit(wanting(false, List.of(List.of("intel", "ib"))));
    long alike = cluster.submit(wanting(true, List.of(List.of("intel"), List.of("amd"))).nodes(2));
    long either = cluster.submit(wanting(false, List.of(List.of("arm"), List.of("intel"))));

    assertThat(cluster.nodesOf(both)).containsExactly("c");
    assertThat(cluster.nodesOf(alike)).containsExactly("b", "d");
    assertThat(cluster.nodesOf(either)).containsExactly("a");
    assertThat(cluster.refusal(wanting(false, List.of(List.of("arm")))).field())
        .isEqualTo("resources.constraint");
  }

  @Test
  void lighterNodesAreUsedFirstEvenIfTheyAreApart() {
    Scenario cluster =
        new Scenario(List.of(with("a", 1), with("b", 9), with("c", 9), with("d", 1)));

    assertThat(cluster.nodesOf(cluster.submit(job().nodes(2).exclusive())))
        .containsExactly("a", "d");
  }

  @Test
  void listedNodesAreRequiredUnlessTheyAreMoreThanTheJobCanUse() {
    Scenario cluster = Scenario.withNodes(6, 1);
    Constraints notFour =
        new Constraints(Constraints.Features.ANY, Set.of("n5"), Set.of("n4"), 0, 0, 0);

    assertThat(cluster.nodesOf(cluster.submit(job().nodes(2).constrained(notFour))))
        .containsExactly("n5", "n6");
    assertThat(cluster.nodesOf(cluster.submit(job().on("n1", "n3")))).containsExactly("n1", "n3");
    assertThat(cluster.nodesOf(cluster.submit(job().nodes(1).on("n3", "n4"))))
        .containsExactly("n4");
  }

  @Test
  void aRangeOfNodesTakesAsManyAsAreFree() {
    Scenario cluster = Scenario.withNodes(7, 1);

    assertThat(cluster.nodesOf(cluster.submit(job().nodes(2).upTo(4)))).hasSize(4);
    assertThat(cluster.nodesOf(cluster.submit(job().nodes(2).upTo(4)))).hasSize(3);
  }

  @Test
  void aJobWaitsForFewSwitchesOnlyAsLongAsItSaid() {
    Scenario cluster = Scenario.withNodes(4, 1);
    cluster.connect(
        new Topology.Tree(
            List.of(
                new Topology.Switch("s1", List.of("n1", "n2"), List.of()),
                new Topology.Switch("s2", List.of("n3", "n4"), List.of()),
                new Topology.Switch("top", List.of(), List.of("s1", "s2")))));
    cluster.submit(job().on("n1", "n3"));

    long id =
        cluster.submit(
            job()
                .nodes(2)
                .constrained(
                    new Constraints(Constraints.Features.ANY, Set.of(), Set.of(), 1, 90, 0)));
    cluster.pass(89_000);
    assertThat(cluster.state(id)).isEqualTo(JobState.PENDING);

    cluster.pass(1000);
    assertThat(cluster.nodesOf(id)).containsExactly("n2", "n4");
  }

  @Test
  void aJobWaitsRatherThanSpillOutOfABlock() {
    Scenario cluster = Scenario.withNodes(4, 1);
    cluster.connect(
        new Topology.Blocks(List.of(List.of("n1", "n2"), List.of("n3", "n4")), List.of(2, 4)));
    cluster.submit(job().on("n1"));
    long other = cluster.submit(job().on("n3"));

    long id = cluster.submit(job().nodes(2));
    assertThat(cluster.reason(id).message()).contains("closer together");

    cluster.finish(other);
    assertThat(cluster.nodesOf(id)).containsExactly("n3", "n4");
  }

  @Test
  void eachCountOfAConstraintGetsNodesOfItsOwn() {
    Scenario cluster =
        new Scenario(
            List.of(with("a", 0, "big", "ib"), with("b", 0, "big"), with("c", 0), with("d", 0)));
    Constraints.Features counted =
        new Constraints.Features(
            "[big*1&ib*1]",
            Constraints.Features.ANY.anyOf(),
            false,
            List.of(
                new Constraints.Features.Count(List.of(List.of("big")), 1),
                new Constraints.Features.Count(List.of(List.of("ib")), 1)));
    Ask ask = job().nodes(3).constrained(new Constraints(counted, Set.of(), Set.of(), 0, 0, 0));
    long inTheWay = cluster.submit(job().on("b"));

    long id = cluster.submit(ask);
    assertThat(cluster.state(id)).isEqualTo(JobState.PENDING);

    cluster.finish(inTheWay);
    assertThat(cluster.nodesOf(id)).hasSize(3).contains("a", "b");
  }

  @Test
  void eachSegmentLiesWithinOneBlock() {
    Scenario cluster = Scenario.withNodes(9, 1);
    cluster.connect(
        new Topology.Blocks(
            List.of(
                List.of("n1", "n2", "n3"), List.of("n4", "n5", "n6"), List.of("n7", "n8", "n9")),
            List.of(3)));
    cluster.submit(job().on("n1", "n4", "n5", "n7"));

    long id =
        cluster.submit(
            job()
                .nodes(4)
                .constrained(
                    new Constraints(Constraints.Features.ANY, Set.of(), Set.of(), 0, 0, 2)));

    assertThat(cluster.nodesOf(id)).containsExactly("n2", "n3", "n8", "n9");
  }

  private static Node with(String name, int weight, String... features) {
    return new Node(name, Resources.of(1, 1000), List.of(), Set.of(features), weight, true);
  }

  private static Ask wanting(boolean alike, List<List<String>> anyOf) {
    return job()
        .constrained(
            new Constraints(
                new Constraints.Features("some", anyOf, alike, List.of()),
                Set.of(),
                Set.of(),
                0,
                0,
                0));
  }

  @Test
  void tasksSpreadOverAsFewNodesAsHoldThem() {
    Scenario cluster = Scenario.withNodes(4, 4);

    long id = cluster.submit(job().tasks(6));

    assertThat(cluster.job(id).presentRun().parts())
        .extracting(NodeAllocation::tasks)
        .containsExactly(4, 2);
  }

  @Test
  void gpusAreGivenByTypeAndKeptFromJobsThatNeedNone() {
    Scenario cluster = new Scenario(List.of(node("g", 4, "v100", "a100"), node("plain", 4)));

    long none = cluster.submit(job());
    long typed = cluster.submit(job().gpus(Request.Gpus.Scope.NODE, 1, "a100"));
    long any = cluster.submit(job().gpus(Request.Gpus.Scope.TASK, 1, ""));

    assertThat(cluster.nodesOf(none)).containsExactly("plain");
    assertThat(cluster.job(typed).presentRun().parts().getFirst().gpuIndices()).containsExactly(1);
    assertThat(cluster.job(any).presentRun().parts().getFirst().gpuIndices()).containsExactly(0);
  }
}
