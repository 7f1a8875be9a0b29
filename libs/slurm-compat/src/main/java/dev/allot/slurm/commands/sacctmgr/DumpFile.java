package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Terms;
import dev.allot.slurm.Printable;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads and writes the files of "sacctmgr load" and "sacctmgr dump". */
final class DumpFile {
  private static final Pattern HEAD = Pattern.compile("(\\w+)\\s*-\\s*");
  private static final Pattern NEXT = Pattern.compile("\\s*:\\s*(\\w+)([-+]?)=");

  /** A quote is doubled within its own kind, though Slurm leaves an apostrophe single. */
  private static final Pattern QUOTED =
      Pattern.compile("'((?:[^']++|''|'(?!\\s*(?::|$)))*+)'|\"([^\"]*+)\"");

  /** Times and GPU types hold colons too. */
  private static final Pattern PLAIN =
      Pattern.compile(".*?(?=\\s*(?:(?<!(?i:gres/\\w{1,20})):\\s*[A-Za-z]\\w*[-+]?=|$))");

  /** Under the names that Slurm's dumps use. */
  private static final List<String> LIMITS =
      List.of(
          "GrpJobs",
          "GrpSubmitJobs",
          "GrpTRES",
          "GrpTRESMins",
          "GrpTRESRunMins",
          "GrpWall",
          "MaxTRESMinsPerJob",
          "MaxTRESPerNode",
          "MaxJobs",
          "MaxSubmitJobs",
          "MaxTRESPerJob",
          "MaxTRESPerUser",
          "MaxWallDurationPerJob");

  private final AccountEditor editor;
  private final Map<String, Set<String>> coordinators = new TreeMap<>();
  private String parent = AccountTree.ROOT;
  private String cluster = "";

  /** Takes the name and settings of each QOS line. */
  private final BiConsumer<String, List<KeyValue>> qos;

  DumpFile(AccountEditor editor, BiConsumer<String, List<KeyValue>> qos) {
    this.editor = editor;
    this.qos = qos;
  }

  /** Adds and changes what the file names, and removes nothing. */
  static void load(String text, AccountSource source, ChangePlan changePlan) {
    DumpFile file =
        new DumpFile(
            new AccountEditor(source, changePlan, true),
            (_, _) ->
                changePlan.warnings.add(
                    "QOS lines are left out; add each with \"sacctmgr add qos\" first"));
    file.editor.know(source.members(List.of(), List.of()));
    List<String> lines = text.replaceFirst("^\uFEFF", "").lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      try {
        if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
          file.read(lines.get(i));
          changePlan.matched = true;
        }
        refuseLostRestrictions(changePlan);
      } catch (SyntaxException e) {
        throw new SyntaxException("line " + (i + 1) + ": " + e.getMessage());
      }
    }
    file.finish();
    refuseLostRestrictions(changePlan);
  }

  private static void refuseLostRestrictions(ChangePlan changePlan) {
    if (!changePlan.lostRestrictions.isEmpty()) {
      throw new RefusalException("nothing is loaded: " + changePlan.lostRestrictions.getFirst());
    }
  }

  /** Empty if the file names none. */
  String cluster() {
    return cluster;
  }

  /** A user's line may name an account that comes later. */
  void finish() {

    coordinators.forEach((account, users) -> editor.coordinators(account, "+", List.copyOf(users)));
  }

  void read(String line) {
    Matcher head = HEAD.matcher(line);
    if (!head.lookingAt()) {
      throw new SyntaxException(
          "this is not a line of a dump; write it like Account - 'physics':Fairshare=10");
    }
    List<KeyValue> settings = new ArrayList<>();
    int at = value(line, head.end(), "Name", "", settings);
    Matcher next = NEXT.matcher(line);
    while (next.region(at, line.length()).lookingAt()) {
      at = value(line, next.end(), next.group(1), next.group(2), settings);
    }
    if (at < line.length()) {
      throw new SyntaxException(
          "cannot read "
              + SyntaxException.quote(line.substring(at))
              + "; write settings like :Fairshare=10");
    }
    String name = settings.removeFirst().value();
    switch (head.group(1).toLowerCase(Locale.ROOT)) {
      case "cluster", "machine" -> {
        if (!cluster.isEmpty()) {
          throw new SyntaxException("this is a second cluster; load each into its own Allot");
        }
        cluster = name.toLowerCase(Locale.ROOT);
        editor.cluster(settings);
      }
      case "parent" -> parent = editor.tree.get(name.toLowerCase(Locale.ROOT)).getName();
      case "account", "project" -> {
        settings.addFirst(KeyValue.of("Parent", "", parent));
        editor.account(name.toLowerCase(Locale.ROOT), settings);
      }
      case "user" -> user(name, settings);
      case "qos" -> qos.accept(name, settings);
      default ->
          throw new SyntaxException(
              SyntaxException.quote(head.group(1))
                  + " is not known; use Cluster, Parent, Account or User");
    }
  }

  private void user(String name, List<KeyValue> settings) {
    String partition =
        settings.stream()
            .filter(setting -> setting.key() == Keyword.PARTITION)
            .map(KeyValue::value)
            .findFirst()
            .orElse("");
    settings.removeIf(setting -> setting.key() == Keyword.PARTITION);
    boolean isDefault = false;
    List<KeyValue> terms = new ArrayList<>();
    for (KeyValue setting : settings) {
      if (setting.key() == Keyword.DEFAULT_ACCOUNT) {
        isDefault = setting.value().equalsIgnoreCase(parent);
      } else if (setting.key() == Keyword.COORDINATORS) {
        setting
            .items()
            .forEach(
                account ->
                    coordinators
                        .computeIfAbsent(account.toLowerCase(Locale.ROOT), _ -> new TreeSet<>())
                        .add(name));
      } else {
        terms.add(setting);
      }
    }
    editor.member(parent, name, partition, terms, isDefault);
  }

  /** Reads one value, and gives the place after it. */
  private static int value(
      String line, int from, String name, String sign, List<KeyValue> settings) {
    Matcher quoted = QUOTED.matcher(line).region(from, line.length());
    if (quoted.lookingAt()) {
      settings.add(
          KeyValue.of(
              name,
              sign,
              quoted.group(1) == null ? quoted.group(2) : quoted.group(1).replace("''", "'")));
      return quoted.end();
    }
    Matcher plain = PLAIN.matcher(line).region(from, line.length());
    if (!plain.lookingAt() || plain.group().matches("['\"].*")) {
      throw new SyntaxException("the quote of " + name + " is not closed");
    }
    settings.add(KeyValue.of(name, sign, plain.group()));
    return plain.end();
  }

  static String dump(String cluster, AccountSource source) {
    AccountTree tree = new AccountTree(source.accounts());
    List<Member> members = source.members(List.of(), List.of());
    Map<String, List<Member>> byAccount =
        members.stream().collect(Collectors.groupingBy(Member::getAccount));
    Map<String, List<Account>> children =
        tree.all().stream().collect(Collectors.groupingBy(AccountTree::parent));
    Map<String, String> defaults = ShowTables.defaults(members);
    Map<String, String> coordinated = ShowTables.coordinated(tree);
    Set<String> users = members.stream().map(Member::getUser).collect(Collectors.toSet());
    StringBuilder text =
        new StringBuilder("Cluster - " + quoted(cluster) + line(tree.get(AccountTree.ROOT), users));
    for (Account above : tree.depthFirst()) {
      if (byAccount.containsKey(above.getName()) || children.containsKey(above.getName())) {
        text.append("Parent - ").append(quoted(above.getName())).append('\n');
      }
      for (Member member : byAccount.getOrDefault(above.getName(), List.of())) {
        AccountTree.associations(member)
            .forEach(
                (partition, terms) ->
                    text.append("User - ")
                        .append(quoted(member.getUser()))
                        .append(field("Partition", partition))
                        .append(
                            field("DefaultAccount", defaults.getOrDefault(member.getUser(), "")))
                        .append(
                            field("Coordinator", coordinated.getOrDefault(member.getUser(), "")))
                        .append(terms(terms))
                        .append('\n'));
      }
      for (Account account : children.getOrDefault(above.getName(), List.of())) {
        text.append("Account - ").append(quoted(account.getName())).append(line(account, users));
      }
    }
    return text.toString();
  }

  /** A coordinator who is in no account has no line of their own to say so. */
  private static String line(Account account, Set<String> users) {
    return field("Description", account.getDescription())
        + field("Organization", account.getOrganization())
        + field("AwardOnly", account.getAwardOnly() ? "yes" : "")
        + field(
            "Coordinators+",
            account.getCoordinatorsList().stream()
                .filter(user -> !users.contains(user))
                .collect(Collectors.joining(",")))
        + terms(account.getTerms())
        + "\n";
  }

  private static String terms(Terms terms) {
    StringBuilder text =
        new StringBuilder(
            field("DefaultQOS", terms.getDefaultQos()) + ":Fairshare=" + ShowTables.shares(terms));
    for (String name : LIMITS) {
      String limit = LimitValues.text(terms, Keyword.named(name).orElseThrow());
      text.append(limit.matches("\\d+") ? ":" + name + "=" + limit : field(name, limit));
    }
    return text
        + field("Flags", ShowTables.flags(terms))
        + field("QOS", String.join(",", terms.getQosList()));
  }

  private static String field(String name, String value) {
    return value.isEmpty() ? "" : ":" + name + "=" + quoted(value);
  }

  private static String quoted(String text) {
    return "'" + Printable.line(text).replace("'", "''") + "'";
  }
}
