package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.explain.Blocker;
import dev.allot.engine.explain.Explanation;
import dev.allot.engine.explain.Trial;
import dev.allot.engine.explain.estimates.LikelyStart;
import dev.allot.engine.explain.estimates.QueueForecast;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.resources.Resources;
import dev.allot.engine.queue.WaitReasons;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checks what the waiting jobs of random sites are told against what the engine then does. {@code
 * -Dallot.seeds=N} runs more seeds, and {@code -Dallot.seed=N} says which is the first.
 */
class TrueReasonsTest {
  private static final Pattern RESERVATION = Pattern.compile("(event\\d)\\) from");
  private static final Pattern LIMIT =
      Pattern.compile(
          "(?:[Aa]ccount|QOS) (\\w+) (?:is limited|limits).*?to (\\d+).*?make that (\\d+)\\.");
  private static final Pattern HOLDING = Pattern.compile("(\\d+) running jobs? holds? ");
  private static final Pattern KEPT =
      Pattern.compile("kept for job (\\d+), which is planned to start at (\\S+)\\.");
  private static final Pattern AHEAD = Pattern.compile("Job (\\d+) does because ([^.]+)\\.");

  static IntStream seeds() {
    int first = Integer.getInteger("allot.seed", 0);
    return IntStream.range(first, first + Integer.getInteger("allot.seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void withNoNewJobsEachStartsWhenAndWhereItWasPlannedTo(int seed) {
    RandomSite site = new RandomSite(seed);
    Ask ask = site.job();
    Trial trial = site.cluster.trial(ask);
    if (trial.job() != null && trial.job().state() == JobState.PENDING) {
      WaitReasons.Start tested = site.cluster.forecast(ask).start();
      long id = site.cluster.submit(ask);
      assertThat(site.cluster.forecast().startOf(site.cluster.job(id))).contains(tested);
    }
    List<Job> pending = site.pending();
    QueueForecast forecast = site.cluster.forecast();

    site.cluster.runUntil(site.cluster.now() + 200_000_000);

    for (Job job : pending) {
      if (job.array() == null) {
        assertRan(site.cluster.job(job.id()), forecast.startOf(job));
      } else {
        for (int index : job.array().waiting().toBits().stream().toArray()) {
          assertRan(
              site.cluster.task(job.id(), index), forecast.startOf(job.asTask(job.id(), index)));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void allTimesInAnAnswerAgreeWithEachOtherAndWithTheQueues(int seed) {
    RandomSite site = new RandomSite(seed);
    QueueForecast forecast = site.cluster.forecast();
    for (Job job : some(site)) {
      Explanation why = site.cluster.why(job.id());
      long planned = forecast.startOf(job).orElseThrow().startMillis();
      LikelyStart likely = why.likely();

      assertThat(why.planned().millis()).as("job %d", job.id()).isEqualTo(planned);
      assertThat(
              List.of(
                  site.cluster.now() + 1,
                  likely.earlyMillis(),
                  likely.millis(),
                  likely.lateMillis(),
                  planned))
          .as("job %d", job.id())
          .isSorted();
      assertThat(why.suggestions()).allMatch(change -> change.startMillis() < planned);
      assertThat(why.outlook().reason())
          .as("job %d", job.id())
          .containsAnyOf("will help", "over its target");
      for (MatchResult ahead : all(AHEAD, why)) {
        Job other = site.cluster.job(Long.parseLong(ahead.group(1)));
        assertThat(why.blockers().toString().contains(ahead.group() + " Even so"))
            .as("job %d: %s", job.id(), ahead.group())
            .isEqualTo(forecast.startOf(other).orElseThrow().startMillis() >= planned);
      }
      for (MatchResult kept : all(KEPT, why)) {
        Job other = site.cluster.job(Long.parseLong(kept.group(1)));
        assertThat(kept.group(2))
            .isEqualTo(Reason.time(forecast.startOf(other).orElseThrow().startMillis()));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noJobIsToldOfBusyNodesOrOtherJobsWhileSomethingElseKeepsItOffIdleOnes(int seed) {
    RandomSite told = new RandomSite(seed);
    for (Job job : told.pending()) {
      Reason reason = told.cluster.reason(job.id());
      if (!List.of("Resources", "Priority").contains(reason.word())) {
        continue;
      }
      RandomSite site = aloneInTheQueue(seed, job);
      boolean startedAlone = hasStarted(site, job);
      site.lift(_ -> true);
      site.cluster.set(
          free -> {
            free.reservations.clear();
            free.licences = Resources.NONE.plus("matlab", 1000);
          });

      assertThat(hasStarted(site, job))
          .as("job %d: %s", job.id(), reason)
          .isEqualTo(startedAlone && reason.word().equals("Priority"));
      if (hasStarted(site, job)) {
        assertThat(told.cluster.why(job.id()).outlook().reason()).doesNotContain("busy");
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void liftingTheLimitThatIsNamedChangesTheAnswer(int seed) {
    RandomSite told = new RandomSite(seed);
    for (Job job : some(told)) {
      Reason reason = told.cluster.reason(job.id());
      for (MatchResult limit : LIMIT.matcher(reason.message()).results().toList()) {
        RandomSite site = new RandomSite(seed);
        site.lift(limit.group(1)::equals);

        assertThat(Long.parseLong(limit.group(3))).isGreaterThan(Long.parseLong(limit.group(2)));
        assertThat(site.cluster.reason(job.id()).message()).doesNotContain(limit.group());
        assertThat(told.cluster.why(job.id()).blockers().getFirst().kind())
            .isEqualTo(Blocker.Kind.LIMIT);
      }
    }
  }

  /** A reservation blocks a job if, beside some of the others, it alone makes the difference. */
  @ParameterizedTest
  @MethodSource("seeds")
  void theReservationsThatAreNamedBlockTheJobAndTheRestDoNot(int seed) {
    RandomSite told = new RandomSite(seed);
    for (Job job : some(told)) {
      if (!told.cluster.reason(job.id()).word().startsWith("ReqNodeNotAvail")) {
        continue;
      }
      String message = told.cluster.why(job.id()).blockers().getFirst().message();
      Set<String> named =
          RESERVATION
              .matcher(message)
              .results()
              .map(one -> one.group(1))
              .collect(Collectors.toSet());
      if (job.spec().partitions().size() > 1) {
        continue;
      }
      List<String> all =
          told.cluster.snapshot().policy().reservations().stream().map(Reservation::name).toList();
      boolean whenIdle = message.startsWith("Nodes that it needs");
      List<Set<String>> letItStart = new ArrayList<>();
      for (int bits = 0; bits < 1 << all.size(); bits++) {
        Set<String> kept = new HashSet<>();
        BitSet.valueOf(new long[] {bits}).stream().forEach(bit -> kept.add(all.get(bit)));
        if (startsBeside(kept, seed, job, whenIdle)) {
          letItStart.add(kept);
        }
      }

      assertThat(letItStart)
          .as(message)
          .contains(Set.copyOf(all.stream().filter(name -> !named.contains(name)).toList()));
      for (String name : named) {
        assertThat(letItStart)
            .as("%s in: %s", name, message)
            .anyMatch(
                kept ->
                    !letItStart.contains(
                        Stream.concat(kept.stream(), Stream.of(name)).collect(Collectors.toSet())));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void whatIsSaidOfOtherJobsIsSo(int seed) {
    RandomSite site = new RandomSite(seed);
    for (Job job : some(site)) {
      Explanation why = site.cluster.why(job.id());
      for (Blocker blocker : why.blockers()) {
        List<Job> named = blocker.jobIds().stream().map(site.cluster::job).toList();
        assertThat(blocker.jobs())
            .map(Blocker.Named::label)
            .isEqualTo(named.stream().map(Job::label).toList());
        if (blocker.kind() == Blocker.Kind.ROOM) {
          assertThat(blocker.lack().available()).isLessThan(blocker.lack().needed());
          assertThat(named).allMatch(other -> other.state() == JobState.RUNNING);
          assertThat(HOLDING.matcher(blocker.message()).results())
              .allMatch(holding -> Integer.parseInt(holding.group(1)) == named.size());
        }
      }
      for (MatchResult ahead : all(AHEAD, why)) {
        Job other = site.cluster.job(Long.parseLong(ahead.group(1)));
        assertThat(other.isQueued()).isTrue();
        assertThat(isSo(ahead.group(2), other, job, site))
            .as("job %d: %s", job.id(), ahead.group())
            .isTrue();
      }
      if (why.outlook().reason().startsWith("It ranks low")) {
        assertThat(all(AHEAD, why).getFirst().group(2)).contains("fair share");
      }
    }
  }

  private static boolean isSo(String cause, Job first, Job second, RandomSite site) {
    Snapshot snapshot = site.cluster.snapshot();
    Policy policy = snapshot.policy();
    String[] words = cause.split(",? ", -1);
    ToIntFunction<Rank> level = cause.endsWith("tier") ? Rank::tier : Rank::priority;
    ToIntFunction<String> ofPartition =
        name -> level.applyAsInt(policy.partition(name).orElseThrow().rank());
    ToIntFunction<String> ofQos = name -> level.applyAsInt(policy.qos(name).orElseThrow().rank());
    if (cause.startsWith("its partition")) {
      return first.spec().partitions().contains(words[2])
          && second.spec().partitions().stream()
              .anyMatch(own -> ofPartition.applyAsInt(own) < ofPartition.applyAsInt(words[2]));
    } else if (cause.startsWith("its QOS")) {
      return first.spec().qos().equals(words[2])
          && ofQos.applyAsInt(second.spec().qos()) < ofQos.applyAsInt(words[2]);
    }
    return switch (cause) {
      case "its nice value is lower" -> first.spec().nice() < second.spec().nice();
      case "it ranks higher by fair share" ->
          snapshot.shares().factor(first.spec()) > snapshot.shares().factor(second.spec());
      case "its size is favoured" ->
          first.spec().request().leastCpus() < second.spec().request().leastCpus();
      case "its time limit is shorter" ->
          first.spec().limitSeconds() < second.spec().limitSeconds();
      case "it has waited longer for its time limit" ->
          first.eligibleMillis() < second.eligibleMillis()
              || first.spec().limitSeconds() < second.spec().limitSeconds();
      case "it is guessed to be short, from recent runs" ->
          site.cluster.jobs().stream().anyMatch(run -> run.state().hasEnded());
      case "it has waited so long that it is overdue" ->
          site.cluster.now() - first.eligibleMillis() >= snapshot.overtakingMillis();
      case "this job's owner or account has used up its allowance beyond its share" ->
          !snapshot.memory().allowance().overdrawn().isEmpty();
      case "it came earlier" -> first.eligibleMillis() <= second.eligibleMillis();
      default -> false;
    };
  }

  private static void assertRan(Job job, Optional<WaitReasons.Start> planned) {
    Run run = job.presentRun();
    assertThat(planned)
        .as("job %s", job.label())
        .contains(new WaitReasons.Start(run.startMillis(), run.partition(), run.parts()));
  }

  private static boolean startsBeside(
      Set<String> reservations, int seed, Job job, boolean whenIdle) {
    RandomSite site = aloneInTheQueue(seed, job);
    site.cluster.set(paused -> paused.paused = true);
    if (whenIdle) {
      site.cluster.jobs().stream()
          .filter(other -> other.state().holdsNodes())
          .forEach(other -> site.cluster.finish(other.id()));
    }
    site.lift(_ -> true);
    site.cluster.set(
        open -> {
          open.reservations.removeIf(one -> !reservations.contains(one.name()));
          open.paused = false;
        });
    return hasStarted(site, job);
  }

  private static RandomSite aloneInTheQueue(int seed, Job job) {
    RandomSite site = new RandomSite(seed);
    site.cluster.set(paused -> paused.paused = true);
    site.pending().stream()
        .filter(other -> other.id() != job.id())
        .forEach(other -> site.cluster.control(other.id(), Scenario.ADMIN, Event.Verb.HOLD));
    site.cluster.set(open -> open.paused = false);
    return site;
  }

  private static boolean hasStarted(RandomSite site, Job before) {
    Job now = site.cluster.job(before.id());
    return before.array() == null
        ? now.attempt() > 0
        : now.array().waiting().size() < before.array().waiting().size();
  }

  private static List<Job> some(RandomSite site) {
    return site.pending().reversed().stream().limit(6).toList();
  }

  private static List<MatchResult> all(Pattern pattern, Explanation why) {
    return why.blockers().stream()
        .flatMap(one -> pattern.matcher(one.message()).results())
        .toList();
  }
}
