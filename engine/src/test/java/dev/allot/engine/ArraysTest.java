package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.ADA;
import static dev.allot.engine.jobs.JobState.CANCELLED;
import static dev.allot.engine.jobs.JobState.COMPLETED;
import static dev.allot.engine.jobs.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.jobs.ArrayProgress;
import dev.allot.engine.jobs.IndexSet;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.JobState;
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
}
