package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.ADA;
import static dev.allot.engine.Scenario.ADMIN;
import static dev.allot.engine.Scenario.BOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ControlsTest {
  private final Scenario cluster = Scenario.withNodes(1, 1);

  @Test
  void aCancelledJobKeepsItsNodeUntilItsProcessesAreGone() {
    long running = cluster.submit(job());
    long waiting = cluster.submit(job());

    cluster.control(running, ADA, Event.Verb.CANCEL);
    assertThat(cluster.state(running).slurmName()).isEqualTo("COMPLETING");
    assertThat(cluster.state(waiting)).isEqualTo(JobState.PENDING);

    cluster.end(running, Event.Cause.EXITED, 143);
    assertThat(cluster.state(running)).isEqualTo(JobState.CANCELLED);
    assertThat(cluster.state(waiting)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void onlyTheOwnerAndAdministratorsChangeAJob() {
    long id = cluster.submit(job());

    assertThat(kind(cluster.control(id, BOB, Event.Verb.CANCEL))).isEqualTo(Outcome.Kind.DENIED);
    cluster.control(id, ADMIN, Event.Verb.CANCEL);

    assertThat(cluster.job(id).cancelledBy()).isEqualTo("operator");
  }

  @Test
  void anOwnerCannotLiftAnAdministratorsHoldEvenByHoldingItAgain() {
    long running = cluster.submit(job());
    long id = cluster.submit(job());
    cluster.control(id, ADMIN, Event.Verb.HOLD);
    cluster.finish(running);

    cluster.control(id, ADA, Event.Verb.HOLD);
    assertThat(kind(cluster.control(id, ADA, Event.Verb.RELEASE))).isEqualTo(Outcome.Kind.DENIED);
    assertThat(cluster.reason(id).word()).isEqualTo("JobHeldAdmin");

    cluster.control(id, ADMIN, Event.Verb.RELEASE);
    assertThat(cluster.state(id)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aRequeuedJobRunsAgainAsANewAttempt() {
    long id = cluster.submit(job());
    cluster.control(id, ADA, Event.Verb.REQUEUE);
    assertThat(cluster.job(id).attempt()).isEqualTo(1);

    cluster.end(id, Event.Cause.EXITED, 143);
    assertThat(cluster.job(id).attempt()).isEqualTo(2);

    cluster.finish(id);
    cluster.control(id, ADA, Event.Verb.REQUEUE);
    assertThat(cluster.job(id).attempt()).isEqualTo(3);
  }

  @Test
  void onlyAnAdministratorRaisesARunningJobsLimit() {
    long id = cluster.submit(job().seconds(60));
    Event.Update longer = job().seconds(120).update(Event.Field.LIMIT);

    assertThat(kind(cluster.control(id, ADA, longer))).isEqualTo(Outcome.Kind.DENIED);
    cluster.control(id, ADMIN, longer);

    assertThat(cluster.lastOrders()).containsExactly(new Decisions.Put(cluster.job(id)));
    assertThat(cluster.job(id).run().limitSeconds()).isEqualTo(120);
  }

  @Test
  void anUpdateThatCouldNeverRunLeavesTheJobAsItWas() {
    cluster.submit(job());
    long id = cluster.submit(job());
    Job before = cluster.job(id);

    Outcome outcome =
        cluster.control(id, ADA, job().cpus(2).update(Event.Field.REQUEST, Event.Field.NAME));

    assertThat(kind(outcome)).isEqualTo(Outcome.Kind.INVALID);
    assertThat(cluster.job(id)).isEqualTo(before);
  }

  @Test
  void movingAJobToAnotherAccountCountsAgainstThatAccountAlone() {
    Resources none = Resources.NONE;
    Qos few =
        new Qos(
            "few",
            Rank.PLAIN,
            AccessList.EVERYONE,
            0,
            none,
            none.plus(Limits.SUBMITTED, 2),
            none.plus(Limits.SUBMITTED, 1),
            1);
    cluster.set(site -> site.qos.add(few));
    cluster.submit(job().qos("few").with(spec -> spec.account("full")));
    long id = cluster.submit(job().qos("few").with(spec -> spec.account("other")));

    Event.Update toFull = job().with(spec -> spec.account("full")).update(Event.Field.ACCOUNT);
    Event.Update toEmpty = job().with(spec -> spec.account("empty")).update(Event.Field.ACCOUNT);

    assertThat(cluster.control(id, ADA, toFull)).isInstanceOf(Outcome.Refused.class);
    assertThat(cluster.control(id, ADA, toEmpty)).isInstanceOf(Outcome.Accepted.class);
  }

  private static Outcome.Kind kind(Outcome outcome) {
    return ((Outcome.Refused) outcome).kind();
  }

  @Test
  void aCoordinatorHoldsReleasesAndCancelsTheJobsOfTheirAccount() {
    cluster.use(
        new Tree()
            .account(new Account("lab", "root", Terms.PLAIN, false, Set.of("bob")), "ada")
            .account("other", "cy"));
    long foreign = cluster.submit(job().by("cy"));
    long id = cluster.submit(job());

    cluster.control(id, BOB, Event.Verb.HOLD);
    assertThat(cluster.reason(id).message()).contains("coordinator");
    assertThat(kind(cluster.control(id, ADA, Event.Verb.RELEASE))).isEqualTo(Outcome.Kind.DENIED);
    cluster.control(id, BOB, Event.Verb.RELEASE);
    assertThat(cluster.job(id).hold()).isEqualTo(Job.Hold.NONE);

    cluster.control(id, ADMIN, Event.Verb.HOLD);
    cluster.control(id, BOB, Event.Verb.HOLD);
    assertThat(
            List.of(
                cluster.control(id, BOB, Event.Verb.RELEASE),
                cluster.control(id, BOB, Event.Verb.REQUEUE),
                cluster.control(foreign, BOB, Event.Verb.CANCEL)))
        .allMatch(outcome -> kind(outcome) == Outcome.Kind.DENIED);
    cluster.control(id, BOB, Event.Verb.CANCEL);
    assertThat(cluster.job(id).cancelledBy()).isEqualTo("bob");
  }

  @Test
  void aDisabledUsersJobsAreHeldHoweverTheyComeToWait() {
    long ended = cluster.submit(job());
    cluster.finish(ended);
    long running = cluster.submit(job());
    long waiting = cluster.submit(job());

    cluster.apply(new Event.SetDisabled(Set.of("ada")));
    assertThat(cluster.state(running)).isEqualTo(JobState.RUNNING);
    cluster.end(running, Event.Cause.NODE_DIED, null);
    cluster.control(ended, ADMIN, Event.Verb.REQUEUE);
    long late = cluster.submit(job());
    assertThat(kind(cluster.control(waiting, ADMIN, Event.Verb.RELEASE)))
        .isEqualTo(Outcome.Kind.WRONG_STATE);
    cluster.apply(new Event.SetDisabled(Set.of()));

    assertThat(List.of(ended, running, waiting, late))
        .map(id -> cluster.reason(id).word())
        .containsOnly("JobHeldAdmin");
    cluster.control(waiting, ADMIN, Event.Verb.RELEASE);
    assertThat(cluster.state(waiting)).isEqualTo(JobState.RUNNING);
  }
}
