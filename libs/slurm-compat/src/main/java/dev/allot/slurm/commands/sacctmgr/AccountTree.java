package dev.allot.slurm.commands.sacctmgr;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Terms;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.LimitAmounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds accounts by name, and walks their tree. It always includes the root. */
public final class AccountTree {
  static final String ROOT = "root";

  private final Map<String, Account> accounts = new TreeMap<>();

  public AccountTree(List<Account> listed) {
    put(Account.newBuilder().setName(ROOT).build());
    listed.forEach(this::put);
  }

  public void put(Account account) {
    accounts.put(account.getName(), account);
  }

  public boolean has(String name) {
    return accounts.containsKey(name);
  }

  public Account get(String name) {
    Account account = accounts.get(name);
    if (account == null) {
      throw new SyntaxException(
          "there is no account " + SyntaxException.quote(name) + "; add it first");
    }
    return account;
  }

  public List<Account> all() {
    return List.copyOf(accounts.values());
  }

  /** Empty for the root. */
  public static String parent(Account account) {
    return account.getParent().isEmpty() && !account.getName().equals(ROOT)
        ? ROOT
        : account.getParent();
  }

  /** From the root down to this account. */
  public List<Account> path(String name) {
    Set<Account> path = new LinkedHashSet<>();
    Account next = accounts.get(name);
    while (next != null && path.add(next)) {
      next = accounts.get(parent(next));
    }
    return new ArrayList<>(path).reversed();
  }

  public List<Account> depthFirst() {
    Map<String, String> paths = new HashMap<>();
    accounts
        .keySet()
        .forEach(
            name ->
                paths.put(
                    name,
                    path(name).stream().map(Account::getName).collect(Collectors.joining(" "))));
    return accounts.values().stream()
        .sorted(Comparator.comparing(account -> requireNonNull(paths.get(account.getName()))))
        .toList();
  }

  /** Fills in the terms that are not set from this account and those above it. */
  Terms inherited(Terms own, String account) {
    Terms.Builder merged = Terms.newBuilder();
    for (Terms next :
        Stream.concat(path(account).stream().map(Account::getTerms), Stream.of(own)).toList()) {
      Terms above = merged.build();
      if (next.getQosCount() > 0) {
        merged.clearQos();
      }
      merged.clearShares().clearSharesFromParent().clearBudgetDecays().mergeFrom(next);
      for (FieldDescriptor field : LimitAmounts.fieldsOf(next)) {
        Map<String, Long> amounts =
            LimitAmounts.isOfGroup(field) ? new HashMap<>() : LimitAmounts.of(above, field);
        amounts.putAll(LimitAmounts.of(next, field));
        LimitAmounts.put(merged, field, amounts);
      }
    }
    return merged.build();
  }

  /** The accounts that a statement's conditions choose. */
  List<Account> matching(Statement statement) {
    statement.allow(
        Keyword.NAME, Keyword.ACCOUNT, Keyword.PARENT, Keyword.ORGANIZATION, Keyword.DESCRIPTION);
    Predicate<String> names = among(statement.lowered(Keyword.NAME, Keyword.ACCOUNT));
    Predicate<String> parents = among(statement.lowered(Keyword.PARENT));
    Predicate<String> organizations = among(statement.lowered(Keyword.ORGANIZATION));
    Predicate<String> descriptions = among(statement.lowered(Keyword.DESCRIPTION));
    return accounts.values().stream()
        .filter(
            account ->
                names.test(account.getName())
                    && parents.test(parent(account))
                    && organizations.test(account.getOrganization().toLowerCase(Locale.ROOT))
                    && descriptions.test(account.getDescription().toLowerCase(Locale.ROOT)))
        .toList();
  }

  /** The memberships that a statement about users chooses. */
  static List<Member> members(Statement statement, AccountSource source) {
    statement.allow(
        Keyword.NAME, Keyword.USER, Keyword.ACCOUNT, Keyword.DEFAULT_ACCOUNT, Keyword.PARTITION);
    List<String> users = statement.values(Keyword.NAME, Keyword.USER);
    List<Member> members =
        source.members(statement.lowered(Keyword.ACCOUNT), users).stream()
            .filter(member -> !associations(member, statement).isEmpty())
            .toList();
    List<String> defaults = statement.lowered(Keyword.DEFAULT_ACCOUNT);
    if (defaults.isEmpty()) {
      return members;
    }
    Set<String> chosen =
        source.members(defaults, users).stream()
            .filter(Member::getIsDefault)
            .map(Member::getUser)
            .collect(Collectors.toSet());
    return members.stream().filter(member -> chosen.contains(member.getUser())).toList();
  }

  /**
   * What Slurm would call a member's associations: its terms by partition, with "" for all that
   * have none of their own.
   */
  static SortedMap<String, Terms> associations(Member member) {
    SortedMap<String, Terms> all = new TreeMap<>();
    Terms shares =
        Terms.newBuilder()
            .setShares(member.getTerms().hasShares() ? member.getTerms().getShares() : 1)
            .setSharesFromParent(member.getTerms().getSharesFromParent())
            .build();
    member
        .getPartitionsMap()
        .forEach((name, terms) -> all.put(name, terms.toBuilder().mergeFrom(shares).build()));
    if (!member.getOnlyThesePartitions()) {
      all.put("", member.getTerms());
    }
    return all;
  }

  /** Those of them that a statement chooses. */
  static SortedMap<String, Terms> associations(Member member, Statement statement) {
    SortedMap<String, Terms> chosen = associations(member);
    chosen.keySet().removeIf(among(statement.partitions()).negate());
    return chosen;
  }

  /** Matches any of the values or, if there are none, everything. */
  static Predicate<String> among(List<String> values) {
    return values.isEmpty() ? _ -> true : Set.copyOf(values)::contains;
  }
}
