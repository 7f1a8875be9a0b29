package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static dev.allot.engine.Scenario.ADA;
import static dev.allot.engine.Scenario.ADMIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Sharing;
import dev.allot.engine.model.policy.SubmissionRule;
import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No limit, rule or hold is passed, by whichever path a job comes to run. */
class LimitsHoldTest {
  private static final SubmissionRule.Range ANY = SubmissionRule.Range.ANY;
  private static final long ACCOUNT_SECONDS = 900;
  private static final long QOS_SECONDS = 600;
  private static final long RULE_SECONDS = 1800;

  private final Scenario cluster = Scenario.withNodes(4, 4);

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void underRandomSubmissionsAndWishes(int seed) {
    RandomWork work = new RandomWork(new Random(seed));
    Random random = work.random();
    cluster.set(
        site -> {
          work.furnish(site, cluster.now());
          site.qos.add(
              new Qos(
                  "tight",
                  Rank.PLAIN,
                  AccessList.EVERYONE,
                  QOS_SECONDS,
                  Resources.of(4, 3000),
                  Resources.NONE.plus(Limits.RUNNING, 2),
                  Resources.NONE.plus(Limits.SUBMITTED, 9),
                  1));
          site.rules.add(refusing(from(RULE_SECONDS + 1), ANY, ANY));
          site.rules.add(refusing(ANY, from(11), ANY));
        });
    Terms capped =
        new Terms(
            1,
            false,
            Set.of(),
            "",
            ACCOUNT_SECONDS,
            Resources.NONE,
            Resources.NONE,
            Resources.of(7, 6500));
    cluster.use(
        new Tree()
            .account("free", "ada", "bob")
            .account(Account.under(Account.ROOT, "faculty", capped))
            .account(Account.under("faculty", "lab", Terms.PLAIN), "ada", "bob"));
    Map<Long, Integer> heldAtAttempt = new HashMap<>();
    for (int step = 0; step < 250; step++) {
      Ask ask =
          work.anyJob(cluster)
              .account(work.any(List.of("free", "lab")))
              .by(work.any(List.of("ada", "bob")));
      switch (random.nextInt(6)) {
        case 0 -> ask.qos("tight");
        case 1 -> ask.seconds(JobSpec.DEFAULT_LIMIT);
        case 2 -> ask.timing(0, 0, random.nextInt(1, 300));
        default -> {}
      }
      if (cluster.jobs().isEmpty() || random.nextInt(3) == 0) {
        cluster.offer(ask);
      } else {
        extension(work, work.any(cluster.jobs()), ask, heldAtAttempt);
      }
      check(heldAtAttempt);
      cluster.runUntil(cluster.now() + random.nextInt(60_000));
      check(heldAtAttempt);
    }
    List<Job> runs =
        cluster.history.stream()
            .flatMap(one -> one.jobs().stream())
            .filter(job -> job.state().holdsNodes())
            .toList();
    assertThat(runs).isNotEmpty().allSatisfy(LimitsHoldTest::checkRun);
  }

  private void extension(RandomWork work, Job job, Ask values, Map<Long, Integer> heldAtAttempt) {
    Requester owner = new Requester(job.spec().owner(), false);
    Event.Field field =
        work.any(
            List.of(
                Event.Field.LIMIT,
                Event.Field.ACCOUNT,
                Event.Field.QOS,
                Event.Field.REQUEST,
                Event.Field.MIN_TIME,
                Event.Field.PARTITIONS));
    switch (work.random().nextInt(8)) {
      case 0, 1, 2 -> cluster.control(job.id(), owner, values.update(field));
      case 3, 4, 5 -> cluster.control(job.id(), owner, work.any(List.of(Event.Verb.values())));
      case 6 -> cluster.control(job.id(), ADMIN, work.any(List.of(Event.Suspension.values())));
      default -> {
        if (job.array() == null
            && cluster.control(job.id(), ADMIN, Event.Verb.HOLD) instanceof Outcome.Accepted) {
          heldAtAttempt.put(job.id(), job.attempt());
        }
      }
    }
  }

  private void check(Map<Long, Integer> heldAtAttempt) {
    heldAtAttempt.forEach(
        (id, attempt) -> assertThat(cluster.job(id).attempt()).isEqualTo(attempt));
    List<Job> active = cluster.jobs().stream().filter(job -> !job.state().hasEnded()).toList();
    List<Job> running = active.stream().filter(job -> job.state().holdsNodes()).toList();
    Resources ofLab = held(running.stream().filter(job -> job.spec().account().equals("lab")));
    assertThat(Resources.of(7, 6500).covers(ofLab)).as("%s", ofLab).isTrue();
    for (String user : List.of("ada", "bob")) {
      List<Job> own = running.stream().filter(job -> job.spec().owner().equals(user)).toList();
      assertThat(own.stream().filter(job -> job.spec().qos().equals("tight")))
          .hasSizeLessThanOrEqualTo(2);
      assertThat(
              held(own.stream().filter(job -> job.spec().qos().equals("limited")))
                  .get(Resources.CPU))
          .isLessThanOrEqualTo(6);
    }
    for (String account : List.of("free", "lab")) {
      assertThat(
              active.stream()
                  .filter(
                      job ->
                          job.spec().qos().equals("tight") && job.spec().account().equals(account))
                  .mapToInt(job -> job.array() == null ? 1 : job.array().waiting().size())
                  .sum())
          .isLessThanOrEqualTo(9);
    }
  }

  private static void checkRun(Job job) {
    Run run = job.presentRun();
    boolean tight = job.spec().qos().equals("tight");
    long most =
        tight ? QOS_SECONDS : job.spec().account().equals("lab") ? ACCOUNT_SECONDS : RULE_SECONDS;
    assertThat(run.limitSeconds()).isBetween(1L, most);
    assertThat(run.held().get(Resources.CPU)).isLessThanOrEqualTo(tight ? 4 : 10);
    assertThat(run.held().get(Resources.MEMORY)).isLessThanOrEqualTo(tight ? 3000 : 16_000);
  }

  private static Resources held(Stream<Job> jobs) {
    return jobs.map(job -> job.presentRun().held())
        .map(held -> Resources.of(held.get(Resources.CPU), held.get(Resources.MEMORY)))
        .reduce(Resources.NONE, Resources::plus);
  }

  @Test
  void aRuleOnNodesSeesThemHoweverTheyAreAskedFor() {
    cluster.set(site -> site.rules.add(refusing(ANY, ANY, from(3))));

    assertThat(
            Stream.of(
                job().tasks(4).tasksPerNode(1),
                job().tasks(9),
                job().tasks(3).cpus(3),
                job().nodes(1).upTo(4),
                job().tasks(3).on("n1", "n2", "n3"),
                job().tasks(3).memory(Request.Memory.Per.CPU, 3000)))
        .allSatisfy(ask -> assertThat(cluster.refusal(ask).message()).startsWith("No."));
    assertThat(cluster.nodesOf(cluster.submit(job().tasks(8)))).hasSize(2);
  }

  @Test
  void aJobThatARuleOnNodesLetsInIsNotScatteredPastIt() {
    IntStream.rangeClosed(1, 4).forEach(node -> cluster.submit(job().cpus(3).on("n" + node)));
    cluster.set(site -> site.rules.add(refusing(ANY, ANY, from(3))));

    long id = cluster.submit(job().tasks(4));
    assertThat(cluster.state(id)).isEqualTo(JobState.PENDING);
    cluster.runFor(3600);

    assertThat(cluster.nodesOf(id)).hasSize(1);
  }

  @Test
  void aRuleSeesWholeNodesAndATimeThatWasLeftOut() {
    cluster.set(
        site ->
            site.rules.addAll(
                List.of(refusing(ANY, from(4), ANY), refusing(from(7200), ANY, ANY))));

    assertThat(Stream.of(job().exclusive(), job().seconds(JobSpec.DEFAULT_LIMIT)))
        .allSatisfy(ask -> assertThat(cluster.refusal(ask).message()).startsWith("No."));
  }

  @Test
  void whatNamesAnAccountCoversThoseBelowIt() {
    cluster.use(
        new Tree().account("faculty").account(Account.under("faculty", "lab", Terms.PLAIN), "ada"));
    cluster.set(
        site ->
            site.qos.addAll(
                List.of(
                    openTo("for", new AccessList(Set.of(), Set.of("faculty"), Set.of())),
                    openTo("against", new AccessList(Set.of(), Set.of(), Set.of("faculty"))))));

    assertThat(cluster.offer(job().qos("for"))).isInstanceOf(Outcome.Accepted.class);
    assertThat(cluster.refusal(job().qos("against")).message()).contains("not open");
  }

  @Test
  void aTaskOfAnArrayThatAnAdministratorHeldIsHeldWhenRequeued() {
    long array = cluster.submit(job().array(0, 9, 1));
    long task = cluster.task(array, 0).id();
    cluster.control(array, ADMIN, Event.Verb.HOLD);
    cluster.finish(task);

    cluster.control(task, ADA, Event.Verb.REQUEUE);

    assertThat(cluster.reason(task).word()).isEqualTo("JobHeldAdmin");
  }

  @Test
  void aJobThatStatesNoMemoryGetsItsCpusShareAndWaitsForIt() {
    long first = cluster.submit(job().cpus(3).on("n1"));
    cluster.submit(job().on("n2").memory(Request.Memory.Per.NODE, 3500));
    long crowdedOut = cluster.submit(job().on("n2"));

    assertThat(cluster.job(first).presentRun().held().get(Resources.MEMORY)).isEqualTo(3000);
    assertThat(cluster.state(crowdedOut)).isEqualTo(JobState.PENDING);
  }

  @Test
  void aPartitionMaySetNoneAside() {
    cluster.set(
        site ->
            site.partitions.replaceAll(
                one -> one.withSharing(new Sharing(Sharing.Mode.COMPACT_SHARE, 0.9, false))));
    cluster.submit(job().on("n1").memory(Request.Memory.Per.NODE, 4000));

    assertThat(
            cluster.job(cluster.submit(job().on("n1"))).presentRun().held().get(Resources.MEMORY))
        .isZero();
  }

  private static Qos openTo(String name, AccessList accessList) {
    return new Qos(
        name, Rank.PLAIN, accessList, 0, Resources.NONE, Resources.NONE, Resources.NONE, 1);
  }

  private static SubmissionRule.Range from(long least) {
    return new SubmissionRule.Range(least, Long.MAX_VALUE);
  }

  private static SubmissionRule refusing(
      SubmissionRule.Range seconds, SubmissionRule.Range cpus, SubmissionRule.Range nodes) {
    return new SubmissionRule(
        "r",
        new SubmissionRule.Match(
            Set.of(), Set.of(), Set.of(), Set.of(), Set.of(), seconds, cpus, nodes, ANY, ANY, ANY),
        SubmissionRule.Defaults.NONE,
        List.of(),
        "",
        "No.",
        false);
  }

  @Test
  void anAdministratorsHoldOnAnArrayOutlastsItsCancel() {
    long array = cluster.submit(job().array(0, 9, 1));
    long task = cluster.task(array, 0).id();
    cluster.control(array, ADMIN, Event.Verb.HOLD);
    cluster.finish(task);
    cluster.control(array, ADA, Event.Verb.CANCEL);

    cluster.control(task, ADA, Event.Verb.REQUEUE);
    assertThat(cluster.reason(task).word()).isEqualTo("JobHeldAdmin");

    cluster.control(array, ADMIN, Event.Verb.RELEASE);
    assertThat(cluster.state(task)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aLastRuleExemptsOnlyTheSizesThatItNames() {
    SubmissionRule.Match small = refusing(ANY, ANY, new SubmissionRule.Range(0, 2)).match();
    cluster.set(
        site ->
            site.rules.addAll(
                List.of(
                    new SubmissionRule(
                        "small", small, SubmissionRule.Defaults.NONE, List.of(), "", "", true),
                    refusing(ANY, ANY, from(2)))));

    assertThat(cluster.refusal(job().nodes(1).upTo(4)).message()).startsWith("No.");
    assertThat(cluster.nodesOf(cluster.submit(job().nodes(1).upTo(2)))).hasSize(2);
  }

  @Test
  void anOwnersUpdateCannotUndoWhatARuleHasSet() {
    cluster.set(
        site -> {
          site.paused = true;
          site.rules.add(
              new SubmissionRule(
                  "r",
                  refusing(ANY, ANY, ANY).match(),
                  SubmissionRule.Defaults.NONE,
                  List.of(),
                  "",
                  "",
                  false,
                  null,
                  (_, spec) -> spec.withNice(1000),
                  ""));
        });
    long id = cluster.submit(job());

    cluster.control(id, ADA, job().update(Event.Field.NICE));
    assertThat(cluster.job(id).spec().nice()).isEqualTo(1000);

    cluster.control(id, ADMIN, job().update(Event.Field.NICE));
    assertThat(cluster.job(id).spec().nice()).isZero();
  }

  @Test
  void aJobIsNotScatteredPastARuleOnGpus() {
    Scenario gpus =
        new Scenario(Stream.of("n1", "n2").map(name -> Scenario.node(name, 2, "a", "a")).toList());
    Stream.of("n1", "n2").forEach(name -> gpus.submit(job().on(name)));
    SubmissionRule.Match many =
        new SubmissionRule.Match(
            Set.of(), Set.of(), Set.of(), Set.of(), Set.of(), ANY, ANY, ANY, ANY, ANY, from(3));
    gpus.set(
        site ->
            site.rules.add(
                new SubmissionRule(
                    "r", many, SubmissionRule.Defaults.NONE, List.of(), "", "No.", false)));

    long id = gpus.submit(job().tasks(2).gpus(Request.Gpus.Scope.NODE, 2, ""));
    gpus.runFor(3600);

    assertThat(gpus.job(id).presentRun().held().get(Resources.GPU)).isEqualTo(2);
  }

  @Test
  void aRangeOfNodesTakesAsManyAsItsLimitAllows() {
    cluster.set(
        site ->
            site.qos.add(
                new Qos(
                    "two",
                    Rank.PLAIN,
                    AccessList.EVERYONE,
                    0,
                    Resources.NONE.plus(Limits.NODES, 2),
                    Resources.NONE,
                    Resources.NONE,
                    1)));

    assertThat(cluster.nodesOf(cluster.submit(job().nodes(1).upTo(4).qos("two")))).hasSize(2);
  }

  @Test
  void memoryThatWasNotAskedForIsCutToWhatARuleAllows() {
    SubmissionRule.Match much =
        new SubmissionRule.Match(
            Set.of(), Set.of(), Set.of(), Set.of(), Set.of(), ANY, ANY, ANY, from(1501), ANY, ANY);
    cluster.set(
        site ->
            site.rules.add(
                new SubmissionRule(
                    "r", much, SubmissionRule.Defaults.NONE, List.of(), "", "No.", false)));

    assertThat(Stream.of(1, 2))
        .map(
            cpus ->
                cluster
                    .job(cluster.submit(job().cpus(cpus)))
                    .presentRun()
                    .held()
                    .get(Resources.MEMORY))
        .containsExactly(1000L, 1500L);
  }

  @Test
  void anOwnerCannotMoveAJobAwayFromTheCoordinatorWhoHoldsIt() {
    cluster.use(
        new Tree()
            .account(new Account("lab", Account.ROOT, Terms.PLAIN, false, Set.of("pi")), "ada")
            .account("other", "ada"));
    cluster.set(site -> site.paused = true);
    long id = cluster.submit(job().account("lab"));
    cluster.control(id, new Requester("pi", false, true), Event.Verb.HOLD);

    Outcome outcome = cluster.control(id, ADA, job().account("other").update(Event.Field.ACCOUNT));

    assertThat(((Outcome.Refused) outcome).message()).contains("held by a coordinator");
  }
}
