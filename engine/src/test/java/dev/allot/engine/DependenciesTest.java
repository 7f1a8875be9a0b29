package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.ADA;
import static dev.allot.engine.model.jobs.Dependencies.Kind.AFTER;
import static dev.allot.engine.model.jobs.Dependencies.Kind.AFTER_ANY;
import static dev.allot.engine.model.jobs.Dependencies.Kind.AFTER_CORRESPONDING;
import static dev.allot.engine.model.jobs.Dependencies.Kind.AFTER_OK;
import static dev.allot.engine.model.jobs.Dependencies.Kind.SINGLETON;
import static dev.allot.engine.model.jobs.JobState.CANCELLED;
import static dev.allot.engine.model.jobs.JobState.COMPLETED;
import static dev.allot.engine.model.jobs.JobState.PENDING;
import static dev.allot.engine.model.jobs.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependenciesTest {
  private final Scenario cluster = Scenario.withNodes(1, 16);

  @ParameterizedTest
  @CsvSource({
    "AFTER_OK, 0, true",
    "AFTER_OK, 1, false",
    "AFTER_NOT_OK, 0, false",
    "AFTER_NOT_OK, 1, true",
    "AFTER_ANY, 1, true",
    "AFTER_CORRESPONDING, 1, false"
  })
  void theAnswerIsTheSameWhetherTheParentEndsAfterTheSubmissionOrLongBefore(
      Dependencies.Kind kind, int exitCode, boolean runs) {
    long parent = cluster.submit(job());
    long early = cluster.submit(job().after(kind, parent));
    assertThat(cluster.reason(early).word()).isEqualTo("Dependency");

    cluster.end(parent, Event.Cause.EXITED, exitCode);
    cluster.restart();
    long late = cluster.submit(job().after(kind, parent));

    assertThat(List.of(cluster.reason(early).word(), cluster.reason(late).word()))
        .containsOnly(runs ? "" : "DependencyNeverSatisfied");
    assertThat(List.of(cluster.state(early), cluster.state(late)))
        .containsOnly(runs ? RUNNING : PENDING);
  }

  @Test
  void aChainIsCancelledAndNamesTheJobThatFailed() {
    long first = cluster.submit(job());
    long second = cluster.submit(job().after(AFTER_OK, first).cancelledIfNever());
    long third = cluster.submit(job().after(AFTER_OK, second).cancelledIfNever());

    cluster.end(first, Event.Cause.EXITED, 1);

    assertThat(cluster.state(third)).isEqualTo(CANCELLED);
    assertThat(cluster.reason(third).message()).contains("job " + first + " ended as FAILED");
  }

  @Test
  void anArrayIsAwaitedWholeOrTaskByTask() {
    long array = cluster.submit(job().array(0, 2, 0));
    long whole = cluster.submit(job().after(AFTER_OK, array));
    long one =
        cluster.submit(
            job().depending(terms(false, Dependencies.Term.open(AFTER_OK, array, 1, 0))));

    cluster.finish(cluster.task(array, 1).id());
    assertThat(List.of(cluster.state(one), cluster.state(whole))).containsExactly(RUNNING, PENDING);

    cluster.finish(cluster.task(array, 0).id());
    cluster.finish(cluster.task(array, 2).id());
    assertThat(cluster.state(whole)).isEqualTo(RUNNING);
  }

  @Test
  void correspondingTasksFollowEachOtherInAnyOrder() {
    long parent = cluster.submit(job().array(0, 3, 3));
    long child = cluster.submit(job().array(0, 3, 0).after(AFTER_CORRESPONDING, parent));

    cluster.finish(cluster.task(parent, 2).id());
    assertThat(cluster.task(child, 2).state()).isEqualTo(RUNNING);
    assertThat(cluster.task(child, 0)).isNull();

    cluster.end(cluster.task(parent, 0).id(), Event.Cause.EXITED, 1);
    cluster.finish(cluster.task(parent, 1).id());
    cluster.finish(cluster.task(parent, 3).id());
    long late = cluster.submit(job().array(0, 3, 0).after(AFTER_CORRESPONDING, parent));

    for (long id : List.of(child, late)) {
      assertThat(cluster.job(id).array().count(RUNNING::equals)).isEqualTo(3);
      assertThat(cluster.job(id).array().dropped().toBits().stream()).containsExactly(0);
    }
  }

  @Test
  void oneTermIsEnoughWhereAnyWillDo() {
    long failing = cluster.submit(job());
    long other = cluster.submit(job());
    Dependencies.Term[] both = {
      Dependencies.Term.open(AFTER_OK, failing, -1, 0),
      Dependencies.Term.open(AFTER_OK, other, -1, 0)
    };
    long any = cluster.submit(job().depending(terms(true, both)));
    long all = cluster.submit(job().depending(terms(false, both)));

    cluster.end(failing, Event.Cause.EXITED, 1);
    assertThat(cluster.reason(any).word()).isEqualTo("Dependency");
    cluster.finish(other);

    assertThat(List.of(cluster.state(any), cluster.state(all))).containsExactly(RUNNING, PENDING);
  }

  @Test
  void singletonsOfOneOwnerAndNameRunOneAfterAnother() {
    cluster.offer(
        job().after(SINGLETON, 0),
        job().after(SINGLETON, 0),
        job().after(SINGLETON, 0),
        job().by("bob").after(SINGLETON, 0));

    cluster.finish(1);

    assertThat(cluster.jobs())
        .extracting(Job::state)
        .containsExactly(COMPLETED, RUNNING, PENDING, RUNNING);
  }

  @Test
  void aCycleIsRefused() {
    long first = cluster.submit(job().timing(cluster.now() + 1000, 0, 0));
    long second = cluster.submit(job().after(AFTER_ANY, first));
    long third = cluster.submit(job().after(AFTER_ANY, second));

    Outcome outcome =
        cluster.control(first, ADA, job().after(AFTER_ANY, third).update(Event.Field.DEPENDENCIES));

    assertThat(((Outcome.Refused) outcome).message()).contains("would wait for itself");
  }

  @Test
  void beginTimesAndDelaysWakeTheEngine() {
    long parent = cluster.submit(job().timing(cluster.now() + 5000, 0, 0));
    long child =
        cluster.submit(
            job().depending(terms(false, Dependencies.Term.open(AFTER, parent, -1, 60))));
    assertThat(cluster.reason(parent).word()).isEqualTo("BeginTime");
    long submitted = cluster.now();

    cluster.pass(10_000);
    cluster.restart();
    cluster.pass(100_000);

    assertThat(cluster.job(child).run().startMillis()).isEqualTo(submitted + 65_000);
  }

  @Test
  void aJobThatCanNoLongerEndInTimeMissesItsDeadline() {
    cluster.submit(job().cpus(16));
    long id = cluster.submit(job().seconds(60).timing(0, cluster.now() + 100_000, 0));

    cluster.pass(40_000);
    assertThat(cluster.state(id)).isEqualTo(PENDING);
    cluster.pass(1);
    assertThat(cluster.state(id)).isEqualTo(JobState.DEADLINE);
  }

  private static Dependencies terms(boolean any, Dependencies.Term... terms) {
    return new Dependencies(List.of(terms), any, false);
  }
}
