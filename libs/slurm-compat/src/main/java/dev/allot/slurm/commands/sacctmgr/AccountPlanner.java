package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.Member;
import dev.allot.slurm.SyntaxException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Works out what an add, modify or delete statement changes in accounts and users. */
final class AccountPlanner {
  private final Statement statement;
  private final AccountSource source;
  private final ChangePlan changePlan;
  private final AccountEditor editor;

  AccountPlanner(
      Statement statement, AccountSource source, ChangePlan changePlan, boolean lenient) {
    this.statement = statement;
    this.source = source;
    this.changePlan = changePlan;
    editor = new AccountEditor(source, changePlan, lenient);
  }

  void plan() {
    switch (statement.verb()) {
      case ADD -> add();
      case MODIFY -> modify();
      default -> delete();
    }
  }

  private void add() {
    switch (statement.entity()) {
      case ACCOUNT -> {
        for (String name :
            required(statement.lowered(Keyword.NAME, Keyword.ACCOUNT), "an account")) {
          if (!editor.tree.has(name)) {
            editor.account(name, statement.conditionsBut(Keyword.NAME, Keyword.ACCOUNT));
          }
        }
      }
      case USER -> addUsers();
      case COORDINATOR -> coordinators("+");
      case CLUSTER -> {
        changePlan.matched = true;
        editor.cluster(statement.conditionsBut(Keyword.NAME));
      }
      default -> throw unfit();
    }
  }

  private void modify() {
    switch (statement.entity()) {
      case ACCOUNT -> {
        for (Account account : editor.tree.matching(statement)) {
          changePlan.matched = true;
          editor.account(account.getName(), statement.settings());
        }
      }
      case USER -> modifyUsers();
      case CLUSTER -> {
        statement.allow(Keyword.NAME);
        changePlan.matched = true;
        editor.cluster(statement.settings());
      }
      default -> throw unfit();
    }
  }

  private void delete() {
    if (statement.conditionsBut().isEmpty()) {
      throw new SyntaxException("say which to delete, by name or with a condition");
    }
    switch (statement.entity()) {
      case ACCOUNT ->
          editor.tree.matching(statement).stream()
              .map(Account::getName)
              .sorted(Comparator.comparingInt(name -> -editor.tree.path(name).size()))
              .forEach(
                  name ->
                      changePlan.add(
                          AccountChanges.deleteAccount(name), "Deleting account " + name));
      case USER -> deleteUsers();
      case COORDINATOR -> coordinators("-");
      default -> throw unfit();
    }
  }

  private void addUsers() {
    List<String> users = required(statement.values(Keyword.NAME, Keyword.USER), "a user");
    List<String> accounts =
        required(
            statement.lowered(Keyword.ACCOUNT, Keyword.DEFAULT_ACCOUNT),
            "an account with Account=NAME");
    Optional<String> chosen = defaultAccount(statement.conditions());
    List<KeyValue> settings =
        statement.conditionsBut(
            Keyword.NAME,
            Keyword.USER,
            Keyword.ACCOUNT,
            Keyword.DEFAULT_ACCOUNT,
            Keyword.PARTITION);
    editor.know(source.members(List.of(), users));
    for (String user : users) {
      for (String account : accounts) {
        for (String partition :
            statement.partitions().isEmpty() ? List.of("") : statement.partitions()) {
          editor.member(
              account,
              user,
              partition,
              editor.has(account, user, partition) ? List.of() : settings,
              chosen.equals(Optional.of(account)));
        }
      }
    }
  }

  private void modifyUsers() {
    List<Member> members = AccountTree.members(statement, source);
    List<String> users = members.stream().map(Member::getUser).distinct().toList();
    changePlan.matched = !members.isEmpty();
    editor.know(members);
    Optional<String> chosen = defaultAccount(statement.settings());
    if (chosen.isPresent() && changePlan.matched) {
      editor.know(source.members(List.of(chosen.get()), users));
      for (String user : users) {
        if (!editor.has(chosen.get(), user)) {
          throw new SyntaxException(
              user
                  + " is not in "
                  + SyntaxException.quote(chosen.get())
                  + "; add the user to it first");
        }
        editor.makeDefault(chosen.get(), user);
      }
    }
    List<KeyValue> settings =
        statement.settings().stream()
            .filter(setting -> setting.key() != Keyword.DEFAULT_ACCOUNT)
            .toList();
    members.forEach(
        member ->
            AccountTree.associations(member, statement)
                .keySet()
                .forEach(
                    partition ->
                        editor.member(
                            member.getAccount(), member.getUser(), partition, settings, false)));
  }

  private void deleteUsers() {
    List<Member> members = AccountTree.members(statement, source);
    if (statement.partitions().contains("")) {
      throw new SyntaxException(
          "Partition= is empty; name the partitions to take away, or leave it out to take the user out of all");
    } else if (!statement.partitions().isEmpty()) {
      members.forEach(member -> editor.removePartitions(member, statement.partitions()));
      return;
    }
    for (Member member : members) {
      changePlan.add(
          AccountChanges.deleteMember(member.getAccount(), member.getUser()),
          "Deleting user " + member.getUser() + " from " + member.getAccount());
    }
    if (statement.conditionsBut(Keyword.NAME, Keyword.USER).isEmpty()) {
      // A user who is deleted altogether must not go on managing accounts.
      dismiss(
          editor.tree.all().stream().map(Account::getName).toList(),
          statement.values(Keyword.NAME, Keyword.USER));
    }
  }

  private void coordinators(String sign) {
    statement.allow(Keyword.NAME, Keyword.USER, Keyword.ACCOUNT);
    List<String> users =
        required(statement.values(Keyword.NAME, Keyword.USER), "a user with Names=NAME");
    List<String> accounts = statement.lowered(Keyword.ACCOUNT);
    if (sign.equals("+")) {
      required(accounts, "an account with Account=NAME")
          .forEach(account -> editor.coordinators(account, sign, users));
    } else {
      dismiss(
          accounts.isEmpty() ? editor.tree.all().stream().map(Account::getName).toList() : accounts,
          users);
    }
  }

  private void dismiss(List<String> accounts, List<String> users) {
    accounts.stream()
        .filter(
            account -> !Collections.disjoint(editor.tree.get(account).getCoordinatorsList(), users))
        .forEach(account -> editor.coordinators(account, "-", users));
  }

  private static Optional<String> defaultAccount(List<KeyValue> settings) {
    List<String> named =
        settings.stream()
            .filter(setting -> setting.key() == Keyword.DEFAULT_ACCOUNT)
            .flatMap(setting -> setting.items().stream())
            .toList();
    if (named.size() > 1) {
      throw new SyntaxException("a user has one DefaultAccount; keep one");
    }
    return named.stream().findFirst().map(name -> name.toLowerCase(Locale.ROOT));
  }

  static List<String> required(List<String> names, String what) {
    if (names.isEmpty()) {
      throw new SyntaxException("name " + what);
    }
    return names;
  }

  private SyntaxException unfit() {
    return new SyntaxException(
        "cannot "
            + statement.verb().name().toLowerCase(Locale.ROOT)
            + " the entity "
            + statement.entity().word()
            + "; act on an account or a user");
  }
}
