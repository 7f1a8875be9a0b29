package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.RecentUsage;
import dev.allot.api.v1.Terms;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Imports sacctmgr's dumps and scripts, by running them against accounts in memory. */
public final class AccountImport {
  private static final Pattern PROGRAM = Pattern.compile("(?:sudo\\h++)?(?:\\S*/)?sacctmgr\\h++");

  /** Signs that a line which cannot be read would have shut someone out. */
  private static final Pattern RESTRICTION =
      Pattern.compile(
          "(?i)(^|\\h)(del(ete)?|remove)\\h+(user|acc)|\\b(max|grp)\\w+=(\\S*=)?0+\\b(?![:.-])|\\bqos(level)?-=");

  private static final Pattern ACCOUNT_NAME =
      Pattern.compile("(?!default$)[a-z0-9_][a-z0-9_.-]{0,62}");
  private static final int MAX_DEPTH = 16;
  private static final int MAX_TEXT = 256;

  private final ImportedSite site;
  private final InMemoryAccounts source = new InMemoryAccounts();
  private final QosImport qos;

  /** Where each account and each user was first named. */
  private final Map<String, String> places = new HashMap<>();

  private final ImportedCluster cluster;

  /** With the cluster's name as its slurm.conf has it, or empty. */
  public AccountImport(ImportedSite site, String cluster) {
    this.cluster = new ImportedCluster(cluster);
    this.site = site;
    qos = new QosImport(source.qos, site.report);
  }

  /** A malformed line stops the import, as it stops a load. A setting that Allot lacks does not. */
  public void dump(SiteFile file) {
    ChangePlan changePlan = new ChangePlan();
    AccountEditor editor = new AccountEditor(source, changePlan, true);
    editor.know(source.members(List.of(), List.of()));
    List<Map.Entry<String, List<KeyValue>>> qosLines = new ArrayList<>();
    DumpFile dump =
        new DumpFile(editor, (name, settings) -> qosLines.add(Map.entry(name, settings)));
    List<String> lines = file.text().lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      String place = file.place(i + 1L);
      try {
        if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
          dump.read(lines.get(i));
        }
        qosLines.forEach(line -> qos.set(line.getKey(), line.getValue(), place));
        qosLines.clear();
      } catch (SyntaxException e) {
        throw new SyntaxException(place + ": " + e.getMessage());
      }
      commit(changePlan, place);
    }
    cluster.dumped(dump.cluster(), file.name());
    try {
      dump.finish();
    } catch (SyntaxException e) {
      site.report.differs(file.name(), "some coordinators are left out: " + e.getMessage());
    }
    commit(changePlan, file.name());
  }

  /** As in sacctmgr, a line that fails does not stop those after it. */
  public void script(SiteFile file) {
    StringBuilder joined = new StringBuilder();
    int number = 0;
    for (String line : (file.text() + "\n\n").lines().toList()) {
      number++;
      joined.append(line.stripTrailing());
      if (line.stripTrailing().endsWith("\\")) {
        joined.setLength(joined.length() - 1);
        continue;
      }
      try {
        statement(joined.toString().strip(), file.place(number));
      } catch (SyntaxException e) {
        if (RESTRICTION.matcher(joined).find()) {
          site.report.losesRestriction(
              file.place(number),
              "the line takes something away, and cannot be run: " + e.getMessage());
        } else {
          site.report.differs(file.place(number), "the line is left out: " + e.getMessage());
        }
      }
      joined.setLength(0);
    }
    cluster.requireOne(file.name());
  }

  private void statement(String line, String place) {
    Matcher program = PROGRAM.matcher(line);
    List<String> words =
        Sacctmgr.words(program.lookingAt() ? line.substring(program.end()) : line).stream()
            .takeWhile(word -> !word.startsWith("#"))
            .filter(word -> !word.matches("--?[A-Za-z]+"))
            .toList();
    if (words.isEmpty() || words.getFirst().matches("(?i)exit|quit|show|list|dump")) {
      return;
    }
    if (words.stream().anyMatch(word -> word.matches(".*(\\$[\\w{(]|`).*"))) {
      throw new SyntaxException(
          "a shell's variables are not expanded; import a \"sacctmgr dump\" instead");
    }
    Statement statement = Statement.parse(words);
    if (statement.verb() == Statement.Verb.LOAD) {
      throw new SyntaxException("name the file that it loads in the import instead");
    }
    if (statement.verb() == Statement.Verb.SHOW || statement.verb() == Statement.Verb.DUMP) {
      return;
    }
    if (!cluster.isAmong(statement.clusters())) {
      site.report.differs(place, "the line is for another cluster, and is left out");
      return;
    }
    if (statement.entity() == Statement.Entity.QOS) {
      qos.read(statement, place);
      return;
    }
    ChangePlan changePlan = new ChangePlan();
    new AccountPlanner(statement, source, changePlan, true).plan();
    if (statement.verb() == Statement.Verb.MODIFY && changePlan.missed()) {
      throw new SyntaxException("nothing before it matches; import a \"sacctmgr dump\" too");
    }
    commit(changePlan, place);
  }

  /** Adds an account, or with a user a membership, of which only the shares are known. */
  public void outline(String parent, String account, String user, String shares, String place) {
    Terms.Builder terms = Terms.newBuilder().setSharesFromParent(shares.equalsIgnoreCase("parent"));
    if (shares.matches("\\d{1,9}")) {
      terms.setShares(Long.parseLong(shares));
    }
    if (!account.equals(AccountTree.ROOT)) {
      source.accounts.putIfAbsent(
          account,
          Account.newBuilder()
              .setName(account)
              .setParent(parent)
              .setTerms(user.isEmpty() ? terms : Terms.newBuilder())
              .build());
      places.putIfAbsent(account, place);
    }
    if (!user.isEmpty()) {
      source.put(Member.newBuilder().setAccount(account).setUser(user).setTerms(terms).build());
      places.putIfAbsent("user " + user, place);
    }
  }

  /** Sets a member's decayed usage, in core-seconds. */
  public void usage(String account, String user, double seconds, String place) {
    if (!source.members(List.of(account), List.of(user)).isEmpty()) {
      source.usage.put(
          List.of(account, user),
          RecentUsage.newBuilder().setAccount(account).setUser(user).setCpu(seconds).build());
    } else if (seconds > 0) {
      site.report.differs(
          place,
          "the usage of "
              + user
              + " in "
              + account
              + " is left out, as no other file has that membership; export all on one day");
    }
  }

  private void commit(ChangePlan changePlan, String place) {
    for (AccountChange change : changePlan.changes) {
      source.apply(change);
      places.putIfAbsent(change.getCreateAccount().getAccount().getName(), place);
      places.putIfAbsent("user " + change.getCreateMember().getMember().getUser(), place);
    }
    changePlan.warnings.forEach(
        warning ->
            site.report.differs(
                place,
                warning
                    + (warning.contains(";")
                        ? ""
                        : "; see the terms that \"allot account\" sets")));
    changePlan.lostRestrictions.forEach(
        restriction -> site.report.losesRestriction(place, restriction));
    changePlan.lostRestrictions.clear();
    changePlan.changes.clear();
    changePlan.lines.clear();
    changePlan.warnings.clear();
  }

  /** The QOS so far, for the partitions that take limits from them. */
  public Map<String, Qos> qos() {
    return source.qos;
  }

  /**
   * Puts in the site all that a cluster would take.
   *
   * @param preemption how jobs give way by their QOS; empty if they do not
   */
  public void finish(Optional<Preemption> preemption) {
    qos.rank(preemption);
    site.qos.putAll(source.qos);
    AccountTree tree = new AccountTree(source.accounts());
    Set<String> kept = new HashSet<>(Set.of(""));
    for (Account account : tree.depthFirst()) {
      String name = account.getName();
      String place = places.getOrDefault(name, name);
      if (ACCOUNT_NAME.matcher(name).matches()
          && kept.contains(AccountTree.parent(account))
          && tree.path(name).size() <= MAX_DEPTH) {
        kept.add(name);
        Account.Builder sound =
            account.toBuilder()
                .setDescription(shortened(account.getDescription(), place))
                .setOrganization(shortened(account.getOrganization(), place))
                .clearCoordinators()
                .addAllCoordinators(
                    account.getCoordinatorsList().stream()
                        .filter(user -> site.report.allows(place, "coordinator", user))
                        .toList())
                .clearTerms();
        terms(account.getTerms(), place).ifPresent(sound::setTerms);
        site.accounts.add(sound.build());
      } else {
        site.report.differs(
            place,
            "the account "
                + SyntaxException.quote(name)
                + " is left out with its users; it and those above it need names of up to 63 letters, digits and _ . - other than \"default\", at most 16 levels deep");
      }
    }
    for (Member member : source.members(List.of(), List.of())) {
      String place = String.valueOf(places.get("user " + member.getUser()));
      if (kept.contains(member.getAccount())
          && site.report.allows(place, "user", member.getUser())) {
        Member.Builder sound = member.toBuilder().clearTerms();
        terms(member.getTerms(), place).ifPresent(sound::setTerms);
        member
            .getPartitionsMap()
            .forEach(
                (partition, own) ->
                    sound.putPartitions(
                        partition, terms(own, place).orElse(Terms.getDefaultInstance())));
        site.members.add(sound.build());
      }
    }
    if (!source.accounts.containsKey(AccountTree.ROOT)
        && site.members.stream()
            .noneMatch(member -> member.getAccount().equals(AccountTree.ROOT))) {
      site.accounts.removeIf(account -> account.getName().equals(AccountTree.ROOT));
    } else if (source.members(List.of(AccountTree.ROOT), List.of(AccountTree.ROOT)).isEmpty()) {
      // The cluster refuses a list of the root's members without this one.
      site.members.add(
          Member.newBuilder().setAccount(AccountTree.ROOT).setUser(AccountTree.ROOT).build());
    }
    source.usage.values().stream()
        .filter(usage -> kept.contains(usage.getAccount()) && !usage.getUser().isEmpty())
        .forEach(site.usage::add);
  }

  private String shortened(String text, String place) {
    if (text.length() > MAX_TEXT) {
      site.report.differs(place, "a text is cut to 256 characters; shorten it");
    }
    return Printable.line(text.substring(0, Math.min(text.length(), MAX_TEXT)));
  }

  private Optional<Terms> terms(Terms given, String place) {
    Terms.Builder terms = given.toBuilder().clearQos().clearDefaultQos();
    given.getQosList().stream()
        .filter(name -> site.report.allows(place, "QOS", name))
        .map(name -> name.toLowerCase(Locale.ROOT))
        .forEach(terms::addQos);
    if (given.getQosCount() > 0 && terms.getQosCount() == 0) {
      site.report.losesRestriction(
          place,
          "none of its QOS has a name that Allot takes, and no list allows all; rename them");
    }
    site.namedQos.addAll(terms.getQosList());
    if (!given.getDefaultQos().isEmpty()
        && site.report.allows(place, "QOS", given.getDefaultQos())) {
      site.namedQos.add(
          terms.setDefaultQos(given.getDefaultQos().toLowerCase(Locale.ROOT)).getDefaultQos());
    }
    return Optional.of(terms.build()).filter(all -> all.getSerializedSize() > 0);
  }
}
