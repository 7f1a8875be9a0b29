package dev.allot.engine.model.policy;

import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.resources.Resources;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * All that a site has decided, as one immutable value.
 *
 * @param version counts changes, so that one made to an older version is refused
 * @param source the form in which the service keeps it; the engine never looks at it
 * @param defaultQos one of {@code qos}
 * @param licences how many of each the site has
 * @param paused whether the cluster takes jobs and starts none
 * @param hidesOthersJobs whether users see only the jobs that they own or coordinate
 */
@RecordBuilder
public record Policy(
    long version,
    String source,
    List<Partition> partitions,
    List<Qos> qos,
    String defaultQos,
    List<Reservation> reservations,
    Resources licences,
    List<SubmissionRule> rules,
    PriorityWeights weights,
    Backfill backfill,
    boolean paused,
    boolean hidesOthersJobs)
    implements PolicyBuilder.With {

  /** One partition of all nodes, one QOS, and no limits. */
  public static Policy plain(PriorityWeights weights, Backfill backfill) {
    return new Policy(
        0,
        "",
        List.of(Partition.open("batch", null, true, Rank.PLAIN)),
        List.of(Qos.unlimited("normal", Rank.PLAIN)),
        "normal",
        List.of(),
        Resources.NONE,
        List.of(),
        weights,
        backfill,
        false,
        false);
  }

  public Optional<Partition> partition(String name) {
    return named(partitions, Partition::name, name);
  }

  public Optional<Qos> qos(String name) {
    return named(qos, Qos::name, name);
  }

  public Optional<Reservation> reservation(String name) {
    return named(reservations, Reservation::name, name);
  }

  /** One number that orders jobs by their partition's tier, and then by their QOS's. */
  public static long combinedTier(Rank partition, Rank qos) {
    return ((long) partition.tier() << Integer.SIZE) + qos.tier();
  }

  private static <T> Optional<T> named(List<T> items, Function<T, String> nameOf, String name) {
    for (T item : items) {
      if (nameOf.apply(item).equals(name)) {
        return Optional.of(item);
      }
    }
    return Optional.empty();
  }

  /** The same, with every partition sharing its nodes in this way. */
  public Policy withSharing(Sharing sharing) {
    return withPartitions(partitions.stream().map(one -> one.withSharing(sharing)).toList());
  }
}
