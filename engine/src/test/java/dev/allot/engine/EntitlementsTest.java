package dev.allot.engine;

import static dev.allot.engine.Ask.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Resources;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Which idle partitions, and which QOS, a waiting job's owner is advised to use. */
class EntitlementsTest {
  private static final Rank HIGH = new Rank(10, 10, Rank.Preemption.OFF, 0);

  private final Scenario cluster = Scenario.withNodes(2, 1);

  @BeforeEach
  void fillTheDefaultPartition() {
    cluster.set(site -> site.partitions.replaceAll(batch -> batch.withMembers(Set.of("n1"))));
    cluster.use(new Tree().account("physics", "ada").account("chem", "bob"));
  }

  static Stream<Arguments> partitions() {
    AccessList physics = new AccessList(Set.of(), Set.of("physics"), Set.of());
    return Stream.of(
        Arguments.of(idle("spare"), true),
        Arguments.of(idle("physics-gpu"), true),
        Arguments.of(idle("chem").withAccess(physics), true),
        Arguments.of(idle("debug").withRank(HIGH).withMaxSeconds(3600), true),
        Arguments.of(idle("chem"), false),
        Arguments.of(idle("Chem_gpu"), false),
        Arguments.of(idle("bob"), false),
        Arguments.of(idle("staff").withRank(HIGH), false),
        Arguments.of(
            idle("spare").withAccess(new AccessList(Set.of(), Set.of("chem"), Set.of())), false));
  }

  @ParameterizedTest
  @MethodSource("partitions")
  void aPartitionIsSuggestedUnlessItIsClosedOrLooksSetApart(
      Partition partition, boolean suggested) {
    cluster.set(site -> site.partitions.add(partition));
    cluster.submit(job());

    assertThat(options(cluster.submit(job())).contains("--partition=" + partition.name()))
        .isEqualTo(suggested);
  }

  @Test
  void rootIsNotSentToAPartitionThatIsClosedToEveryoneElse() {
    cluster.use(new Tree().account("admin", "root"));
    cluster.set(
        site ->
            site.partitions.add(
                idle("biobank").withAccess(new AccessList(Set.of("root"), Set.of(), Set.of()))));
    cluster.submit(job().by("root"));

    assertThat(options(cluster.submit(job().by("root")))).isEmpty();
  }

  @Test
  void aHigherQosIsSuggestedOnlyToThoseWhoWereGivenIt() {
    cluster.set(site -> site.qos.add(Qos.unlimited("gold", HIGH)));
    Terms given =
        new Terms(
            1,
            false,
            Set.of("normal", "gold"),
            "",
            0,
            Resources.NONE,
            Resources.NONE,
            Resources.NONE);
    cluster.use(
        new Tree()
            .account("physics", "ada")
            .account(Account.under(Account.ROOT, "chem", given), "bob"));
    cluster.submit(job());
    cluster.submit(job());

    assertThat(options(cluster.submit(job()))).isEmpty();
    assertThat(options(cluster.submit(job().by("bob")))).containsExactly("--qos=gold");
  }

  private static Partition idle(String name) {
    return Partition.open(name, Set.of("n2"), false, Rank.PLAIN);
  }

  private List<String> options(long id) {
    return cluster.why(id).suggestions().stream().flatMap(one -> one.options().stream()).toList();
  }
}
