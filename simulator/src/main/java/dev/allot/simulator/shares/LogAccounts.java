package dev.allot.simulator.shares;

import static dev.allot.engine.model.accounts.Account.ROOT;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Programme;
import dev.allot.api.v1.RecentUsage;
import dev.allot.api.v1.Terms;
import dev.allot.client.apply.LocalSettings;
import dev.allot.client.apply.SettingKind;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.priority.fairshare.FairShareRankings;
import dev.allot.mapping.accounts.AccountFields;
import dev.allot.mapping.accounts.AccountMessages;
import dev.allot.mapping.accounts.ProgrammeFields;
import dev.allot.simulator.machine.Machine;
import dev.allot.simulator.replay.Scenario;
import dev.allot.simulator.workload.LoggedJob;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The accounts of a replay: those that the settings define, and those that only the log names.
 *
 * @param hasOwnShares whether the settings define any, so that shares need not be equal
 * @param notes what the report must say of how they were made
 */
public record LogAccounts(Accounts accounts, boolean hasOwnShares, List<String> notes) {
  /** The log's groups alone, on a machine without GPUs. */
  public static LogAccounts of(
      List<LoggedJob> jobs, @Nullable Path sheet, int processors, Consumer<String> warn) {
    return of(
        jobs, new LocalSettings(), sheet, new Machine.Pool(processors), Scenario.ANY_ORIGIN, warn);
  }

  /** The sheet counts only if the settings have no awards. */
  public static LogAccounts of(
      List<LoggedJob> jobs,
      LocalSettings settings,
      @Nullable Path sheet,
      Machine machine,
      long originSeconds,
      Consumer<String> warn) {
    Programme programme = programme(settings);
    AccountTree.Builder tree =
        AccountTree.newBuilder()
            .setProgramme(ProgrammeFields.filled(programme))
            .setTime(Timestamps.fromSeconds(originSeconds));
    settings
        .all(SettingKind.ACCOUNT, Account.class)
        .forEach(account -> tree.addAccounts(AccountFields.checked(account)));
    settings.members().forEach(member -> tree.addMembers(AccountFields.checked(member)));
    boolean hasOwnShares = tree.getAccountsCount() > 0;
    List<String> notes = new ArrayList<>();
    Set<String> names = addThoseOfTheLog(jobs, tree, notes::add);
    addUsage(settings.usage(), names, tree);

    List<Award> awards = settings.all(SettingKind.AWARD, Award.class);
    awards.forEach(award -> require(names, award.getAccount(), "Award " + award.getName()));
    if (awards.isEmpty() && sheet != null) {
      boolean hasGpus = machine.nodes().stream().anyMatch(node -> !node.gpuTypes().isEmpty());
      awards = LogAwards.ofSheet(sheet, names, hasGpus, warn);
    }
    List<Target> targets = LogAwards.targets(awards, ProgrammeFields.tariff(programme), notes::add);
    double awarded = targets.stream().mapToDouble(target -> target.rate().cpu()).sum();
    if (awarded > machine.processors() * 1.0001) {
      warn.accept(
          String.format(
              Locale.ROOT,
              "the awards come to %,.1f processors, and the machine has %,d.",
              awarded,
              machine.processors()));
    }
    targets.forEach(
        target ->
            tree.addTargetsBuilder()
                .setAccount(target.account())
                .setToTime(Timestamps.MAX_VALUE)
                .setCores(target.rate().cpu())
                .setRgus(target.rate().gpu()));
    Accounts accounts = AccountMessages.read(tree.build());
    for (Account account : tree.getAccountsList()) {
      if (accounts.account(account.getName()) == null) {
        throw new SyntaxException(
            "the parents of Account " + account.getName() + " do not lead to root; define them");
      }
    }
    return new LogAccounts(accounts, hasOwnShares, notes);
  }

  /** As the settings state it, once it has been checked. */
  public static Programme programme(LocalSettings settings) {
    return ProgrammeFields.checked(
        settings
            .only(SettingKind.PROGRAMME, Programme.class)
            .orElse(Programme.getDefaultInstance())
            .toBuilder());
  }

  /** The processors that each account is due by its awards or, if there are none, by its shares. */
  public Map<String, Double> targets(FairShareRankings shares, int processors) {
    Map<String, Double> targets = new TreeMap<>();
    accounts.targets().stream()
        .filter(target -> target.rate().cpu() > 0)
        .forEach(target -> targets.merge(target.account(), target.rate().cpu(), Double::sum));
    if (targets.isEmpty() && hasOwnShares) {
      accounts.associations().stream()
          .filter(association -> !association.isUser())
          .forEach(
              account ->
                  targets.put(
                      account.account().name(), shares.cpu().row(account).target() * processors));
    }
    return targets;
  }

  /** A history has people and projects that have since left. Returns all the accounts' names. */
  private static Set<String> addThoseOfTheLog(
      List<LoggedJob> jobs, AccountTree.Builder tree, Consumer<String> notes) {
    Set<String> names = new HashSet<>();
    tree.getAccountsList().forEach(account -> names.add(account.getName()));
    Set<List<String>> listed = new HashSet<>();
    Set<String> withOwnTerms = new HashSet<>();
    for (Member member : tree.getMembersList()) {
      listed.add(List.of(member.getAccount(), member.getUser()));
      if (member.hasTerms() && !member.getTerms().equals(Terms.newBuilder().setShares(1).build())) {
        withOwnTerms.add(member.getAccount());
      }
    }
    int definedAccounts = tree.getAccountsCount();
    int definedMembers = tree.getMembersCount();
    if (jobs.stream().noneMatch(job -> isNamed(job, listed))
        && jobs.stream().anyMatch(job -> withOwnTerms.contains(job.account()))) {
      throw new SyntaxException(
          "its members have shares or limits of their own, and the log has no names of users; export with the column User");
    }
    for (LoggedJob job : jobs) {
      if (names.add(job.account())) {
        tree.addAccountsBuilder().setName(job.account()).setParent(ROOT);
      }
      if (listed.add(List.of(job.account(), job.owner()))) {
        tree.addMembersBuilder().setAccount(job.account()).setUser(job.owner());
      }
    }
    if (definedAccounts > 0 && tree.getAccountsCount() > definedAccounts) {
      notes.accept(
          "accounts that only the log names are added with one share each (%,d)."
              .formatted(tree.getAccountsCount() - definedAccounts));
    }
    if (definedMembers > 0 && tree.getMembersCount() > definedMembers) {
      notes.accept(
          "members whom only the log names are added with one share each (%,d)."
              .formatted(tree.getMembersCount() - definedMembers));
    }
    return names;
  }

  private static boolean isNamed(LoggedJob job, Set<List<String>> members) {
    return !job.details().userName().isEmpty()
        || members.contains(List.of(job.account(), job.owner()));
  }

  /** A later document replaces what an earlier one set. One that names no user clears a subtree. */
  private static void addUsage(
      List<RecentUsage> documents, Set<String> names, AccountTree.Builder tree) {
    Accounts known = documents.isEmpty() ? Accounts.NONE : AccountMessages.read(tree.build());
    Map<List<String>, RecentUsage.Builder> usage = new LinkedHashMap<>();
    for (RecentUsage given : documents) {
      String account = given.getAccount().toLowerCase(Locale.ROOT);
      if (!account.equals(ROOT)) {
        require(names, account, "RecentUsage");
      }
      AccountFields.checkUsage(given);
      RecentUsage amounts = given.toBuilder().clearAccount().clearUser().build();
      if (given.getUser().isEmpty()) {
        usage.values().stream()
            .filter(one -> known.lineage(one.getAccount()).contains(account))
            .forEach(one -> one.mergeFrom(amounts));
      } else {
        usage
            .computeIfAbsent(
                List.of(account, given.getUser()),
                _ -> RecentUsage.newBuilder().setAccount(account).setUser(given.getUser()))
            .mergeFrom(amounts);
      }
    }
    usage.values().forEach(tree::addUsage);
  }

  private static void require(Set<String> names, String account, String document) {
    if (!names.contains(account.toLowerCase(Locale.ROOT))) {
      throw new SyntaxException(
          Printable.line(document)
              + " is for the account "
              + SyntaxException.quote(account)
              + ", which neither the settings nor the log have; add it, or remove the document");
    }
  }
}
