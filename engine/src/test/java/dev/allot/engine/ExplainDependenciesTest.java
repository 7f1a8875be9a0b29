package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.explain.Blocker;
import dev.allot.engine.explain.Explanation;
import dev.allot.engine.explain.Outlook;
import dev.allot.engine.lifecycle.dependencies.PendingJobGate;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExplainDependenciesTest {
  private final Scenario cluster = Scenario.withNodes(1, 2);

  @Test
  void tasksInTheWayHaveTheNamesThatUsersKnow() {
    cluster.submit(job().array(1, 2, 0));

    assertThat(cluster.why(cluster.submit(job())).blockers().getFirst().jobs())
        .map(Blocker.Named::label)
        .containsExactly("1_1", "1_2");
  }

  @Test
  void aTaskIsToldOfItsOwnCorrespondingTask() {
    long parent = cluster.submit(job().array(1, 3, 1));
    long child =
        cluster.submit(job().array(1, 3, 0).after(Dependencies.Kind.AFTER_CORRESPONDING, parent));

    Explanation why = cluster.why(child, 3);

    assertThat(why.summary()).isEqualTo("It waits for job 1_3 to complete.");
    assertThat(why.planned().millis()).isEqualTo(cluster.now() + 3 * 3_600_000);
  }

  @Test
  void aTaskThatIsDroppedForItsDependencyHasAReason() {
    long parent = cluster.submit(job().array(1, 3, 1));
    long child =
        cluster.submit(job().array(1, 3, 0).after(Dependencies.Kind.AFTER_CORRESPONDING, parent));

    cluster.end(cluster.task(parent, 1).id(), Event.Cause.EXITED, 1);

    assertThat(PendingJobGate.reasonOfDropped(cluster.job(child), 1))
        .isEqualTo(
            new Reason(
                "DependencyNeverSatisfied", "It was cancelled because job 1_1 did not complete."));
  }

  @Test
  void anArrayWithAFailedTaskIsNotWorthWaitingFor() {
    long parent = cluster.submit(job().array(1, 3, 1));
    long child = cluster.submit(job().after(Dependencies.Kind.AFTER_OK, parent));
    long grandchild = cluster.submit(job().after(Dependencies.Kind.AFTER_OK, child));
    assertThat(cluster.why(child).outlook().kind()).isEqualTo(Outlook.Kind.EXPECTED);

    cluster.end(cluster.task(parent, 1).id(), Event.Cause.EXITED, 1);

    assertThat(List.of(cluster.why(child).outlook(), cluster.why(grandchild).outlook()))
        .allMatch(outlook -> outlook.kind() == Outlook.Kind.NEVER)
        .allMatch(outlook -> outlook.reason().startsWith("Job 1_1 did not complete"));
  }

  @Test
  void aHeldParentIsNamed() {
    cluster.submit(job().tasks(2));
    long parent = cluster.submit(job());
    cluster.control(parent, Scenario.ADA, Event.Verb.HOLD);

    assertThat(
            cluster
                .why(cluster.submit(job().after(Dependencies.Kind.AFTER_ANY, parent)))
                .outlook()
                .reason())
        .startsWith("It needs job 2, which is held.");
  }

  @Test
  void aParentThatHasCompletedSinceIsToldWithTheCommandThatFreesTheJob() {
    long parent = cluster.submit(job());
    Ask dependent = job().after(Dependencies.Kind.AFTER_OK, parent);
    long id = cluster.submit(dependent);
    cluster.end(parent, Event.Cause.EXITED, 1);
    assertThat(cluster.why(id).outlook().reason()).doesNotContain("requeued");
    cluster.control(parent, Scenario.ADA, Event.Verb.REQUEUE);
    cluster.finish(parent);

    assertThat(cluster.why(id).outlook().reason())
        .startsWith("Job 1 has been requeued since and is COMPLETED")
        .endsWith("allot update 2 --dependency=afterok:1");
    cluster.control(id, Scenario.ADA, dependent.update(Event.Field.DEPENDENCIES));
    assertThat(cluster.state(id)).isEqualTo(JobState.RUNNING);
  }
}
