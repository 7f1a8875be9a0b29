package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.ADA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.RequestPart;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An update changes what it names, in every job that it names, and nothing else. */
class UpdatesTest {
  private final Scenario cluster = Scenario.withNodes(1, 8);

  @Test
  void twoThatWereMadeFromTheSameJobBothHold() {
    cluster.set(site -> site.paused = true);
    long id = cluster.submit(job());

    cluster.control(id, ADA, update(RequestPart.CPUS_PER_TASK, job().cpus(2)));
    cluster.control(
        id, ADA, update(RequestPart.MEMORY_PER_NODE, job().memory(Request.Memory.Per.NODE, 70)));

    assertThat(cluster.job(id).spec().request())
        .isEqualTo(job().cpus(2).memory(Request.Memory.Per.NODE, 70).submission().spec().request());
  }

  @Test
  void eachTaskKeepsItsOwnResources() {
    cluster.set(site -> site.paused = true);
    long array = cluster.submit(job().array(0, 3, 0));
    cluster.apply(
        new Event.Control(
            array, IndexSet.EMPTY.with(0), ADA, update(RequestPart.CPUS_PER_TASK, job().cpus(4))));

    cluster.control(array, ADA, update(RequestPart.TASKS, job().tasks(2).cpus(4)));

    assertThat(Stream.of(cluster.task(array, 0), cluster.job(array)))
        .map(job -> job.spec().request().leastCpus())
        .containsExactly(8L, 2L);
  }

  @Test
  void aLimitThatARunningTaskRefusesChangesNoTask() {
    long array = cluster.submit(job().array(0, 3, 1));
    Event.Update longer = job().seconds(7200).update(Event.Field.LIMIT);

    assertThat(((Outcome.Refused) cluster.control(array, ADA, longer)).message())
        .contains("Task 1_0", "no task has been changed");
    assertThat(cluster.job(array).spec().limitSeconds()).isEqualTo(3600);

    cluster.apply(new Event.Control(array, cluster.job(array).array().waiting(), ADA, longer));
    assertThat(cluster.job(array).spec().limitSeconds()).isEqualTo(7200);
  }

  @Test
  void runningTasksTakeTheLimitOfAnUpdateThatChangesMore() {
    long array = cluster.submit(job().array(0, 3, 1));

    cluster.control(
        array, ADA, job().seconds(60).cpus(2).update(Event.Field.LIMIT, Event.Field.REQUEST));

    assertThat(cluster.task(array, 0).presentRun().limitSeconds()).isEqualTo(60);
    assertThat(cluster.job(array).spec().request().cpusPerTask()).isEqualTo(2);
  }

  private static Event.Update update(RequestPart part, Ask values) {
    return new Event.Update(
        Set.of(Event.Field.REQUEST),
        Set.of(part),
        values.submission().spec(),
        Dependencies.NONE,
        0,
        UnaryOperator.identity());
  }

  @Test
  void anArrayWhoseTasksAllRunTakesOnlyWhatTheyCan() {
    long array = cluster.submit(job().array(0, 1, 0));

    assertThat(cluster.control(array, ADA, job().cpus(2).update(Event.Field.REQUEST)))
        .isInstanceOf(Outcome.Refused.class);
    assertThat(cluster.control(array, ADA, job().array(0, 1, 1).update(Event.Field.THROTTLE)))
        .isInstanceOf(Outcome.Accepted.class);
  }

  @Test
  void theDependenciesOfAllTasksCountAgainstTheirOwnersLimit() {
    cluster.set(site -> site.paused = true);
    long parent = cluster.submit(job());
    long array = cluster.submit(job().array(0, 199, 0));
    cluster.apply(
        new Event.Control(
            array, new IndexSet(List.of(new IndexSet.Range(0, 150, 1))), ADA, Event.Verb.HOLD));
    Dependencies many =
        new Dependencies(
            Collections.nCopies(
                10_000,
                Dependencies.Term.open(Dependencies.Kind.AFTER_OK, parent, IndexSet.NONE, 0)),
            false,
            false);

    Outcome outcome =
        cluster.control(array, ADA, job().depending(many).update(Event.Field.DEPENDENCIES));

    assertThat(((Outcome.Refused) outcome).kind()).isEqualTo(Outcome.Kind.FULL);
  }
}
