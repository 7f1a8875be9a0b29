package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.Member;
import dev.allot.slurm.SyntaxException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The statements add, modify and delete. */
final class Changes {
  private final Statement statement;
  private final Directory directory;
  private final Edit edit;
  private final AccountEditor editor;

  Changes(Statement statement, Directory directory, Edit edit, boolean lenient) {
    this.statement = statement;
    this.directory = directory;
    this.edit = edit;
    editor = new AccountEditor(directory, edit, lenient);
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
        for (String name : required(statement.lowered(Key.NAME, Key.ACCOUNT), "an account")) {
          if (!editor.tree.has(name)) {
            editor.account(name, statement.conditionsBut(Key.NAME, Key.ACCOUNT));
          }
        }
      }
      case USER -> addUsers();
      case COORDINATOR -> coordinators("+");
      case CLUSTER -> {
        edit.matched = true;
        editor.cluster(statement.conditionsBut(Key.NAME));
      }
      default -> throw unfit();
    }
  }

  private void modify() {
    switch (statement.entity()) {
      case ACCOUNT -> {
        for (Account account : editor.tree.matching(statement)) {
          edit.matched = true;
          editor.account(account.getName(), statement.settings());
        }
      }
      case USER -> modifyUsers();
      case CLUSTER -> {
        statement.allow(Key.NAME);
        edit.matched = true;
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
                  name -> edit.add(AccountChanges.deleteAccount(name), "Deleting account " + name));
      case USER -> deleteUsers();
      case COORDINATOR -> coordinators("-");
      default -> throw unfit();
    }
  }

  private void addUsers() {
    List<String> users = required(statement.values(Key.NAME, Key.USER), "a user");
    List<String> accounts =
        required(
            statement.lowered(Key.ACCOUNT, Key.DEFAULT_ACCOUNT), "an account with Account=NAME");
    Optional<String> chosen = defaultAccount(statement.conditions());
    List<Setting> settings =
        statement.conditionsBut(Key.NAME, Key.USER, Key.ACCOUNT, Key.DEFAULT_ACCOUNT);
    if (settings.stream().anyMatch(setting -> setting.key() == Key.PARTITION)) {
      edit.openings.add(
          "Partition confines a user to it, and a membership holds in all partitions; close the others by their access, and remove Partition");
    }
    editor.know(directory.members(List.of(), users));
    for (String user : users) {
      for (String account : accounts) {
        editor.member(
            account,
            user,
            editor.has(account, user) ? List.of() : settings,
            chosen.equals(Optional.of(account)));
      }
    }
  }

  private void modifyUsers() {
    List<Member> members = AccountTree.members(statement, directory);
    List<String> users = members.stream().map(Member::getUser).distinct().toList();
    edit.matched = !members.isEmpty();
    editor.know(members);
    Optional<String> chosen = defaultAccount(statement.settings());
    if (chosen.isPresent() && edit.matched) {
      editor.know(directory.members(List.of(chosen.get()), users));
      for (String user : users) {
        if (!editor.has(chosen.get(), user)) {
          throw new SyntaxException(
              user
                  + " is not in "
                  + SyntaxException.quote(chosen.get())
                  + "; add the user to it first");
        }
        editor.member(chosen.get(), user, List.of(), true);
      }
    }
    List<Setting> settings =
        statement.settings().stream()
            .filter(setting -> setting.key() != Key.DEFAULT_ACCOUNT)
            .toList();
    members.forEach(
        member -> editor.member(member.getAccount(), member.getUser(), settings, false));
  }

  private void deleteUsers() {
    List<Member> members = AccountTree.members(statement, directory);
    for (Member member : members) {
      edit.add(
          AccountChanges.deleteMember(member.getAccount(), member.getUser()),
          "Deleting user " + member.getUser() + " from " + member.getAccount());
    }
    if (statement.conditionsBut(Key.NAME, Key.USER).isEmpty()) {
      // A user who is deleted altogether must not go on managing accounts.
      dismiss(
          editor.tree.all().stream().map(Account::getName).toList(),
          statement.values(Key.NAME, Key.USER));
    }
  }

  private void coordinators(String sign) {
    statement.allow(Key.NAME, Key.USER, Key.ACCOUNT);
    List<String> users = required(statement.values(Key.NAME, Key.USER), "a user with Names=NAME");
    List<String> accounts = statement.lowered(Key.ACCOUNT);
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

  private static Optional<String> defaultAccount(List<Setting> settings) {
    List<String> named =
        settings.stream()
            .filter(setting -> setting.key() == Key.DEFAULT_ACCOUNT)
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
