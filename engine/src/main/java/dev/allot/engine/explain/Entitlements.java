package dev.allot.engine.explain;

import dev.allot.engine.Snapshot;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.policy.AccessList;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Qos;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Decides which partitions and QOS a job's owner may be advised to use. Being let in is not enough,
 * because many sites keep a group's partition apart by custom alone. So one that has no list of who
 * may use it is passed over if it looks set apart: it is named after another group or user, or it
 * ranks higher than the job does and asks nothing in return.
 *
 * @param partitionsInUse those in which the owner has jobs
 * @param qosInUse likewise
 */
record Entitlements(
    Snapshot snapshot, JobSpec spec, Set<String> partitionsInUse, Set<String> qosInUse) {
  /** A list of only this user closes something to everyone else. */
  private static final String ROOT = "root";

  static Entitlements of(Snapshot snapshot, JobSpec spec) {
    Set<String> partitions = new HashSet<>();
    Set<String> qos = new HashSet<>();
    snapshot
        .jobs()
        .visit(
            0,
            Long.MAX_VALUE,
            false,
            job -> {
              if (job.spec().owner().equals(spec.owner())
                  && job.spec().account().equals(spec.account())) {
                partitions.addAll(job.spec().partitions());
                qos.add(job.spec().qos());
              }
              return true;
            });
    return new Entitlements(snapshot, spec, partitions, qos);
  }

  boolean covers(Partition partition) {
    if (!admits(partition.access())) {
      return false;
    } else if (partition.access().listsAnyone()
        || partition.isDefault()
        || partitionsInUse.contains(partition.name())) {
      return true;
    }
    boolean isPrivileged =
        snapshot.policy().partitions().stream()
            .filter(own -> own.isDefault() || spec.partitions().contains(own.name()))
            .allMatch(
                own ->
                    outranks(partition.rank(), own.rank())
                        && !isTighter(partition.maxSeconds(), own.maxSeconds())
                        && !isTighter(partition.maxNodes(), own.maxNodes()));
    return !isPrivileged && !namesOthers(partition.name());
  }

  boolean covers(Qos qos) {
    Association member = snapshot.accounts().member(spec.account(), spec.owner());
    Set<String> granted = member == null ? Set.of() : member.terms().qos();
    if (!admits(qos.access())) {
      return false;
    } else if (!granted.isEmpty()) {
      return granted.contains(qos.name());
    } else if (qos.access().listsAnyone()
        || qos.name().equals(snapshot.policy().defaultQos())
        || qosInUse.contains(qos.name())) {
      return true;
    }
    boolean isPrivileged =
        snapshot.policy().qos(spec.qos()).stream()
            .allMatch(
                own ->
                    outranks(qos.rank(), own.rank())
                        && !isTighter(qos.maxSeconds(), own.maxSeconds())
                        && qos.usageFactor() <= own.usageFactor());
    return !isPrivileged && !namesOthers(qos.name()) && !isGrantedToOthers(qos);
  }

  private boolean admits(AccessList access) {
    return access.allows(spec, snapshot.accounts())
        && !(access.accounts().isEmpty() && access.users().equals(Set.of(ROOT)));
  }

  private static boolean outranks(Rank one, Rank other) {
    return one.tier() == other.tier()
        ? one.priority() > other.priority()
        : one.tier() > other.tier();
  }

  /** A limit of 0 is none. */
  private static boolean isTighter(long limit, long other) {
    return limit > 0 && (other == 0 || limit < other);
  }

  /** Whether the name, or words in it, are those of an account or a user that is not the job's. */
  private boolean namesOthers(String name) {
    Predicate<String> isNamed = other -> words(name).contains(words(other));
    return !isNamed.test(spec.owner())
        && snapshot.accounts().lineage(spec.account()).stream().noneMatch(isNamed)
        && snapshot.accounts().associations().stream()
            .map(other -> other.isUser() ? other.user() : other.account().name())
            .anyMatch(isNamed);
  }

  private static String words(String name) {
    return "-" + name.toLowerCase(Locale.ROOT).replace('_', '-').replace('.', '-') + "-";
  }

  private boolean isGrantedToOthers(Qos qos) {
    return snapshot.accounts().associations().stream()
        .anyMatch(other -> other.terms().qos().contains(qos.name()));
  }
}
