package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.ADA;
import static dev.allot.engine.model.jobs.JobState.CANCELLED;
import static dev.allot.engine.model.jobs.JobState.COMPLETED;
import static dev.allot.engine.model.jobs.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArraysTest {
  private final Scenario cluster = Scenario.withNodes(1, 4);

  @Test
  void aThrottledArraySaysSoAndCountsEveryTaskOnceAtEveryMoment() {
    long id = cluster.submit(job().array(1, 4, 1));

    for (int index = 1; index <= 4; index++) {
      ArrayProgress tasks = cluster.job(id).array();
      assertThat(tasks.count(RUNNING::equals)).isEqualTo(1);
      assertThat(tasks.waiting().size() + tasks.count(_ -> true)).isEqualTo(4);
      assertThat(cluster.reason(id).word()).isEqualTo(index < 4 ? "JobArrayTaskLimit" : "");
      assertThat(cluster.state(id).hasEnded()).isFalse();
      cluster.restart();
      cluster.finish(cluster.task(id, index).id());
    }

    assertThat(cluster.state(id)).isEqualTo(COMPLETED);
  }

  @Test
  void aMillionTasksAreOneRecordUntilTheyStart() {
    long id = cluster.submit(job().array(0, 999_999, 0));
    assertThat(cluster.jobs()).hasSize(5);

    cluster.control(id, ADA, Event.Verb.CANCEL);
    IntStream.range(0, 4).forEach(index -> cluster.finish(cluster.task(id, index).id()));

    assertThat(cluster.jobs()).hasSize(5).extracting(Job::state).containsOnly(CANCELLED);
    assertThat(cluster.job(id).array().dropped().ranges())
        .containsExactly(new IndexSet.Range(4, 999_999, 1));
  }

  @Test
  void singleTasksCanBeCancelledAndHeldAndTheThrottleChanged() {
    long id = cluster.submit(job().array(0, 5, 1));
    cluster.apply(new Event.Control(id, IndexSet.EMPTY.with(1), ADA, Event.Verb.CANCEL));
    cluster.apply(new Event.Control(id, IndexSet.EMPTY.with(2), ADA, Event.Verb.HOLD));

    cluster.control(id, ADA, job().array(0, 0, 3).update(Event.Field.THROTTLE));

    assertThat(cluster.task(id, 1)).isNull();
    assertThat(cluster.reason(cluster.task(id, 2).id()).word()).isEqualTo("JobHeldUser");
    assertThat(cluster.task(id, 4).state()).isEqualTo(RUNNING);
    assertThat(cluster.job(id).array().waiting().toBits().stream()).containsExactly(5);
  }

  @Test
  void anArrayFailsWithATaskAndRecoversWhenThatIsRequeued() {
    long id = cluster.submit(job().array(0, 1, 0));
    long failing = cluster.task(id, 1).id();
    cluster.finish(cluster.task(id, 0).id());
    cluster.end(failing, Event.Cause.EXITED, 1);
    assertThat(cluster.state(id)).isEqualTo(JobState.FAILED);

    cluster.control(failing, ADA, Event.Verb.REQUEUE);
    assertThat(cluster.state(id).slurmName()).isEqualTo("RUNNING");
    cluster.finish(failing);

    assertThat(cluster.state(id)).isEqualTo(COMPLETED);
  }

  @Test
  void anArrayIsMarkedAsCancelledOnlyOnceNoTaskIsLeftToRun() {
    long id = cluster.submit(job().array(0, 5, 1));
    cluster.apply(new Event.Control(id, indices(4, 5), ADA, Event.Verb.CANCEL));
    assertThat(cluster.job(id).cancelledBy()).isEmpty();

    cluster.apply(new Event.Control(id, indices(0, 3), ADA, Event.Verb.CANCEL));
    cluster.finish(cluster.task(id, 0).id());
    assertThat(cluster.job(id).cancelledBy()).isEqualTo("ada");

    cluster.control(cluster.task(id, 0).id(), ADA, Event.Verb.REQUEUE);
    assertThat(cluster.job(id).cancelledBy()).isEmpty();
  }

  @Test
  void noTaskStartsAfterTheLastOneWhoseCorrespondingTaskHasCompleted() {
    long parent = cluster.submit(job().array(0, 2, 0));
    cluster.finish(cluster.task(parent, 0).id());
    cluster.end(cluster.task(parent, 1).id(), Event.Cause.EXITED, 1);

    long child =
        cluster.submit(job().array(0, 2, 0).after(Dependencies.Kind.AFTER_CORRESPONDING, parent));

    assertThat(cluster.jobs())
        .filteredOn(job -> job.task() != null && job.arrayId() == child)
        .extracting(job -> job.task().index())
        .containsExactly(0);
  }

  @Test
  void aTaskThatWasSingledOutStillNoticesThatItsNamesakeHasEnded() {
    long earlier = cluster.submit(job());
    long id = cluster.submit(job().array(0, 1, 0).after(Dependencies.Kind.SINGLETON, 0));
    cluster.apply(new Event.Control(id, indices(1, 1), ADA, Event.Verb.HOLD));
    cluster.apply(new Event.Control(id, indices(1, 1), ADA, Event.Verb.RELEASE));

    cluster.finish(earlier);

    assertThat(cluster.task(id, 1).state()).isEqualTo(RUNNING);
  }

  @Test
  void singlingOutTasksCannotOverfillTheQueueAndAnIdleReleaseSinglesOutNone() {
    long id = cluster.submit(job().array(0, 9999, 1));

    assertThat(cluster.apply(new Event.Control(id, indices(1, 5000), ADA, Event.Verb.HOLD)))
        .isInstanceOf(Outcome.Refused.class);
    assertThat(cluster.apply(new Event.Control(id, indices(1, 50), ADA, Event.Verb.RELEASE)))
        .isInstanceOf(Outcome.Accepted.class);

    assertThat(cluster.jobs()).hasSize(2);
  }

  @Test
  void aThrottleForSomeTasksIsRefused() {
    long id = cluster.submit(job().array(0, 5, 1));
    Event.Update update = job().array(0, 0, 3).update(Event.Field.THROTTLE);

    Outcome outcome = cluster.apply(new Event.Control(id, indices(2, 3), ADA, update));

    assertThat(((Outcome.Refused) outcome).field()).isEqualTo("arrayThrottle");
  }

  @Test
  void aRefusedUpdateOfSomeTasksChangesNone() {
    Resources two = Resources.NONE.plus(Limits.SUBMITTED, 2);
    cluster.set(
        site ->
            site.qos.add(
                new Qos(
                    "few",
                    Rank.PLAIN,
                    AccessList.EVERYONE,
                    0,
                    Resources.NONE,
                    two,
                    Resources.NONE,
                    1)));
    long id = cluster.submit(job().array(0, 5, 1));
    Event.Update update = job().qos("few").update(Event.Field.QOS);

    assertThat(cluster.apply(new Event.Control(id, indices(1, 3), ADA, update)))
        .isInstanceOf(Outcome.Refused.class);
    assertThat(cluster.jobs()).hasSize(2);
    assertThat(cluster.apply(new Event.Control(id, indices(1, 2), ADA, update)))
        .isInstanceOf(Outcome.Accepted.class);
  }

  private static IndexSet indices(int first, int last) {
    return new IndexSet(List.of(new IndexSet.Range(first, last, 1)));
  }
}
