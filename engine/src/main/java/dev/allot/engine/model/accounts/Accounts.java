package dev.allot.engine.model.accounts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tree of accounts, with its targets and usage, as one immutable value. Building it takes time
 * in proportion to its size, so the scheduler does that on another thread than the engine's.
 */
public final class Accounts {
  public static final Accounts NONE =
      new Accounts(Programme.DEFAULT, List.of(), List.of(), List.of(), List.of(), 0);

  private final Programme programme;
  private final List<Account> accounts;
  private final List<Member> members;
  private final boolean hasLimits;
  private final List<Target> targets;
  private final double[] cpuUsage;
  private final double[] gpuUsage;
  private final long usageMillis;
  private final List<Association> associations = new ArrayList<>();
  private final Map<String, Association> byAccount = new HashMap<>();

  /** Each user's associations. Most have one or two. */
  private final Map<String, List<Association>> byUser;

  private final Map<String, List<Target>> targetsByAccount = new HashMap<>();
  private final NavigableSet<Long> edges = new TreeSet<>();

  /**
   * The root need not be among the accounts.
   *
   * @param usageMillis the time to which the usage is decayed
   */
  public Accounts(
      Programme programme,
      List<Account> accounts,
      List<Member> members,
      List<Target> targets,
      List<Usage> usage,
      long usageMillis) {
    this.programme = programme;
    this.accounts = List.copyOf(accounts);
    this.members = List.copyOf(members);
    this.hasLimits =
        Stream.concat(
                accounts.stream().map(Account::terms),
                members.stream()
                    .flatMap(
                        member ->
                            Stream.concat(
                                Stream.of(member.terms()), member.partitions().values().stream())))
            .anyMatch(terms -> !terms.limits().isEmpty());
    this.targets = List.copyOf(targets);

    this.usageMillis = usageMillis;
    this.byUser = HashMap.newHashMap(members.size());
    Account root = Account.under("", Account.ROOT, Terms.PLAIN);
    Map<String, List<Account>> accountsBelow = new HashMap<>();
    for (Account account : accounts) {
      if (account.name().equals(Account.ROOT)) {
        root = account;
      } else {
        String parent = account.parent().isEmpty() ? Account.ROOT : account.parent();
        accountsBelow.computeIfAbsent(parent, _ -> new ArrayList<>()).add(account);
      }
    }
    association(
        root,
        null,
        accountsBelow,
        members.stream().collect(Collectors.groupingBy(Member::account)));
    cpuUsage = new double[associations.size()];
    gpuUsage = new double[associations.size()];
    for (Usage used : usage) {
      Association association = payer(used.account(), used.user());
      if (association != null) {
        cpuUsage[association.index()] += Math.max(0, used.seconds().cpu());
        gpuUsage[association.index()] += Math.max(0, used.seconds().gpu());
      }
    }
    for (Target target : targets) {
      targetsByAccount.computeIfAbsent(target.account(), _ -> new ArrayList<>()).add(target);
      edges.add(target.fromMillis());
      edges.add(target.toMillis());
    }
  }

  private void association(
      Account account,
      @Nullable Association parent,
      Map<String, List<Account>> below,
      Map<String, List<Member>> members) {
    Association own = new Association(associations.size(), parent, account, null);
    associations.add(own);
    byAccount.put(account.name(), own);
    List<Member> users = new ArrayList<>(members.getOrDefault(account.name(), List.of()));
    users.sort(Comparator.comparing(Member::user));
    for (Member member : users) {
      Association association = new Association(associations.size(), own, account, member);
      associations.add(association);
      byUser.computeIfAbsent(member.user(), _ -> new ArrayList<>(1)).add(association);
    }
    below.getOrDefault(account.name(), List.of()).stream()
        .sorted(Comparator.comparing(Account::name))
        .forEachOrdered(child -> association(child, own, below, members));
  }

  /**
   * Whether there is any account but the root. Until then anyone may submit, and all rank alike.
   */
  public boolean areEnforced() {
    return byAccount.size() > 1;
  }

  /** Whether any account or member has a limit on what it holds. */
  public boolean hasLimits() {
    return hasLimits;
  }

  /** Whether the other differs at most in its programme, targets and usage. */
  public boolean hasAssociationsOf(Accounts other) {
    return accounts.equals(other.accounts) && members.equals(other.members);
  }

  public Programme programme() {
    return programme;
  }

  public List<Target> targets() {
    return targets;
  }

  /** What was used in an association itself, decayed to {@link #usageMillis}. */
  public double usage(int association, Ranking ranking) {
    return (ranking == Ranking.CPU ? cpuUsage : gpuUsage)[association];
  }

  public long usageMillis() {
    return usageMillis;
  }

  /** Depth first, from the root. */
  public List<Association> associations() {
    return Collections.unmodifiableList(associations);
  }

  public @Nullable Association account(String name) {
    return byAccount.get(name);
  }

  public @Nullable Association member(String account, String user) {
    for (Association association : byUser.getOrDefault(user, List.of())) {
      if (association.account().name().equals(account)) {
        return association;
      }
    }
    return null;
  }

  /** The member or, if the user has left, the account. */
  public @Nullable Association payer(String account, String user) {
    Association member = member(account, user);
    return member != null ? member : account(account);
  }

  /** Whom a user's jobs in one partition count for, from the member up to the root. */
  public List<Holder> holders(String account, String user, String partition) {
    return Stream.iterate(payer(account, user), Objects::nonNull, Association::parent)
        .map(association -> association.holderIn(partition))
        .toList();
  }

  /** By account. */
  public List<Association> associationsOf(String user) {
    return byUser.getOrDefault(user, List.of()).stream()
        .sorted(Comparator.comparing(association -> association.account().name()))
        .toList();
  }

  /** Whether the user coordinates the account, or one above it. */
  public boolean coordinates(String user, String account) {
    for (Association association = account(account);
        association != null;
        association = association.parent()) {
      if (association.account().coordinators().contains(user)) {
        return true;
      }
    }
    return false;
  }

  /** The first time after this one at which a target begins or ends. */
  public long edgeAfter(long millis) {
    Long edge = edges.higher(millis);
    return edge == null ? Long.MAX_VALUE : edge;
  }

  /** Whether the association is in an award-only account that has no award in force. */
  public boolean hasLapsed(Association association, long millis) {
    return lacksAward(association, target -> target.isInForce(millis));
  }

  /** Whether it has lapsed, and has no award to come. */
  public boolean isClosed(Association association, long millis) {
    return lacksAward(association, target -> target.toMillis() > millis);
  }

  /** The user's default account or, while that has lapsed, their first that has not. */
  public Optional<String> defaultOf(String user, long millis) {

    return associationsOf(user).stream()
        .min(
            Comparator.comparing((Association association) -> hasLapsed(association, millis))
                .thenComparing(association -> !association.isDefault()))
        .map(association -> association.account().name());
  }

  /** The nearest account that has such an award, or is award-only, decides. */
  private boolean lacksAward(Association from, Predicate<Target> counts) {
    for (Association association = from; association != null; association = association.parent()) {
      if (targetsByAccount.getOrDefault(association.account().name(), List.of()).stream()
          .anyMatch(target -> counts.test(target) && !target.rate().equals(RankingAmounts.NONE))) {
        return false;
      }
      if (association.account().awardOnly()) {
        return true;
      }
    }
    return false;
  }

  /** An account's name and those of the accounts above it. An unknown one has only its own. */
  public List<String> lineage(String account) {
    return Stream.concat(
            Stream.of(account),
            Stream.iterate(account(account), Objects::nonNull, Association::parent)
                .skip(1)
                .map(association -> association.account().name()))
        .toList();
  }
}
