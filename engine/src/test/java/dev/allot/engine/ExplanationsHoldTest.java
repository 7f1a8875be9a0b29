package dev.allot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.events.Requester;
import dev.allot.engine.explain.Blocker;
import dev.allot.engine.explain.Explanation;
import dev.allot.engine.explain.Suggestion;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Acts on what random queues are told. {@code -Dallot.seeds=N} runs more seeds. */
class ExplanationsHoldTest {
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("allot.seeds", 24));
  }

  /**
   * Whatever takes the place of a removed job is named in turn, until the kind of reason changes.
   */
  @ParameterizedTest
  @MethodSource("seeds")
  void removingTheBlockerChangesTheReasonOrStartsTheJob(int seed) {
    for (long id : some(seed)) {
      Scenario cluster = play(seed);
      Explanation first = cluster.why(id);
      int attempts = attempts(cluster, id);
      Explanation why = first;
      for (int round = 0; isSame(first, why) && attempts(cluster, id) == attempts; round++) {
        assertThat(round).as("job %d: %s %s", id, why.reason(), why.blockers()).isLessThan(30);
        assertThat(why.blockers().getFirst().message()).isNotBlank();
        remove(cluster, id, why.blockers().getFirst());
        why = cluster.why(id);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void plannedStartsAndSuggestionsComeTrue(int seed) {
    for (long id : some(seed)) {
      Scenario unchanged = play(seed);
      Explanation why = unchanged.why(id);
      if (why.planned().started()) {
        assertStartsAt(unchanged, id, why.planned().millis(), "planned");
      }
      for (Suggestion suggestion : why.suggestions()) {
        Scenario cluster = play(seed);
        int attempts = attempts(cluster, id);
        assertThat(
                cluster.control(
                    id, new Requester(cluster.job(id).spec().owner(), false), suggestion.update()))
            .isInstanceOf(Outcome.Accepted.class);
        assertThat(attempts(cluster, id) > attempts)
            .as("job %d: %s", id, suggestion.message())
            .isEqualTo(suggestion.startsNow());
        if (!suggestion.startsNow()) {
          assertStartsAt(cluster, id, suggestion.startMillis(), suggestion.message());
        }
      }
    }
  }

  private static void assertStartsAt(Scenario cluster, long id, long millis, String said) {
    int attempts = attempts(cluster, id);
    if (millis - 1000 > cluster.now()) {
      cluster.runUntil(millis - 1000);
    }
    assertThat(attempts(cluster, id))
        .as("job %d, before %d: %s", id, millis, said)
        .isEqualTo(attempts);
    cluster.runUntil(millis + 1000);
    assertThat(attempts(cluster, id))
        .as("job %d, after %d: %s", id, millis, said)
        .isGreaterThan(attempts);
  }

  private static boolean isSame(Explanation one, Explanation other) {
    return one.reason().word().equals(other.reason().word())
        && !other.blockers().isEmpty()
        && one.blockers().getFirst().kind() == other.blockers().getFirst().kind();
  }

  private static void remove(Scenario cluster, long id, Blocker blocker) {
    switch (blocker.kind()) {
      case HOLD -> cluster.control(id, Scenario.ADMIN, Event.Verb.RELEASE);
      case BEGIN_TIME ->
          cluster.pass(Math.max(1, cluster.job(id).spec().timing().beginMillis() - cluster.now()));
      case DEPENDENCY ->
          cluster.control(id, Scenario.ADMIN, Ask.job().update(Event.Field.DEPENDENCIES));
      case RESERVATION -> cluster.set(site -> site.reservations.clear());
      case PAUSED -> cluster.set(site -> site.paused = false);
      case NOT_ALLOWED, BUDGET, DECAYING_BUDGET -> cluster.use(tree());
      case OUTAGE ->
          cluster
              .snapshot()
              .nodes()
              .forEach(
                  node ->
                      cluster.apply(
                          new Event.NodeChanged(
                              new Node(
                                  node.name(),
                                  node.capacity(),
                                  node.gpuTypes(),
                                  node.features(),
                                  0,
                                  true))));
      case LIMIT, ROOM, PRIORITY -> {
        assertThat(blocker.jobIds()).as("job %d: %s", id, blocker).isNotEmpty().doesNotContain(id);
        blocker
            .jobIds()
            .forEach(other -> cluster.control(other, Scenario.ADMIN, Event.Verb.CANCEL));
        cluster.answerOrders();
      }
    }
  }

  /** How often the job has started or, of an array, how many of its tasks have left it. */
  private static int attempts(Scenario cluster, long id) {
    Job job = cluster.job(id);
    return job.array() == null ? job.attempt() : job.array().count(_ -> true);
  }

  private static List<Long> some(int seed) {
    List<Long> ids = new ArrayList<>(pending(play(seed)));
    Collections.shuffle(ids, new Random(seed));
    return ids.subList(0, Math.min(ids.size(), 4));
  }

  private static List<Long> pending(Scenario cluster) {
    return cluster.jobs().stream()
        .filter(job -> job.state() == JobState.PENDING)
        .map(Job::id)
        .toList();
  }

  private static Tree tree() {
    Terms capped =
        new Terms(2, false, Set.of(), "", 0, Resources.NONE, Resources.NONE, Resources.of(8, 0));
    return new Tree()
        .account(Account.under("root", "a", capped), "ada", "bob")
        .account("b", "cy", "ada")
        .used("a", "bob", 50_000, 0);
  }

  private static Scenario play(int seed) {
    return seed / 12 % 2 == 0 ? playEveryFeature(seed) : new RandomSite(seed).cluster;
  }

  private static Scenario playEveryFeature(int seed) {
    RandomWork work = new RandomWork(new Random(seed));
    List<Node> nodes = work.nodes();
    Scenario cluster = new Scenario(nodes);
    cluster.connect(work.topology());
    cluster.set(site -> work.furnish(site, cluster.now()));
    if (seed % 2 == 1) {
      cluster.use(tree());
    }
    for (int step = 0; step < 25; step++) {
      cluster.offer(work.anyJob(cluster).by(work.any(List.of("ada", "bob", "cy"))));
      cluster.runFor(work.random().nextInt(30));
    }
    switch (seed % 6) {
      case 0 -> cluster.apply(new Event.NodeChanged(Scenario.drained(work.any(nodes))));
      case 1 ->
          pending(cluster).stream()
              .findFirst()
              .ifPresent(id -> cluster.control(id, Scenario.ADMIN, Event.Verb.HOLD));
      case 3 -> cluster.use(new Tree().account("a", "ada").account("b", "cy", "ada"));
      default -> cluster.set(site -> site.paused = seed % 12 == 2);
    }
    cluster.answerOrders();
    return cluster;
  }
}
