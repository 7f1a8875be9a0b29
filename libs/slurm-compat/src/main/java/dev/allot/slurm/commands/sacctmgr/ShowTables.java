package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.ListAuditEntriesRequest;
import dev.allot.api.v1.ListNodeEventsRequest;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.Terms;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.SlurmTable;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.TimeSpans;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the tables that "sacctmgr show" prints. */
final class ShowTables {
  private static final String ASSOCIATION =
      "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins";
  private static final String MAXIMA =
      "MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS";
  private static final String OF_ACCOUNT =
      ",Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,GrpSubmit,GrpWall,GrpCPUMins,"
          + MAXIMA;
  private static final String OF_USER = ",Cluster,Account,Partition,Share,Priority," + MAXIMA;
  private static final String QOS =
      "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags,UsageThres,UsageFactor,GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES";

  /** Gives each column's text. */
  private interface Row extends Function<Keyword, String> {}

  private final Statement statement;
  private final AccountSource source;
  private final boolean withAssociations;
  private final List<Keyword> keys = new ArrayList<>();
  private final List<SlurmTable.Column> columns = new ArrayList<>();

  ShowTables(Statement statement, AccountSource source, boolean withAssociations) {
    this.statement = statement;
    this.source = source;
    this.withAssociations = withAssociations || has("withassoc");
    List<String> given = statement.values(Keyword.FORMAT);
    for (String item : given.isEmpty() ? List.of(defaultFormat().split(",", -1)) : given) {
      Keyword key =
          Keyword.named(SlurmTable.name(item))
              .orElseThrow(
                  () ->
                      new SyntaxException(
                          SyntaxException.quote(item)
                              + " is not a column; show without format= to see them"));
      if (key == Keyword.RAW_USAGE || key == Keyword.RAW_GPU_USAGE) {
        throw new SyntaxException(key.heading + " is not a column; sshare shows it");
      }
      keys.add(key);
      columns.add(
          new SlurmTable.Column(
                  key.heading, key == Keyword.ACCOUNT && has("tree") ? -20 : key.width)
              .sized(item));
    }
  }

  List<String> lines(Arguments arguments, ZonedDateTime now) {
    List<Row> rows =
        switch (statement.entity()) {
          case QOS -> qos();
          case TRANSACTION -> transactions(now);
          case EVENT -> events(now);
          default -> new Associations(new AccountTree(source.accounts())).rows();
        };
    return SlurmTable.lines(
        arguments, columns, rows.stream().map(row -> keys.stream().map(row).toList()).toList());
  }

  static String shares(Terms terms) {
    return terms.getSharesFromParent()
        ? "parent"
        : Long.toString(terms.hasShares() ? terms.getShares() : 1);
  }

  static String flags(Terms terms) {
    return terms.hasBudget() && !terms.getBudgetDecays() ? QosFlags.NO_DECAY : "";
  }

  /** Each user's default account. */
  static Map<String, String> defaults(List<Member> members) {
    return members.stream()
        .filter(Member::getIsDefault)
        .collect(Collectors.toMap(Member::getUser, Member::getAccount, (first, _) -> first));
  }

  /** The accounts that each user coordinates, between commas. */
  static Map<String, String> coordinated(AccountTree tree) {
    Map<String, String> accounts = new HashMap<>();
    tree.all()
        .forEach(
            account ->
                account
                    .getCoordinatorsList()
                    .forEach(
                        user ->
                            accounts.merge(
                                user, account.getName(), (some, more) -> some + "," + more)));
    return accounts;
  }

  private boolean has(String flag) {
    return statement.flags().contains(flag);
  }

  private String defaultFormat() {
    String coordinators = has("withcoordinators") ? ",Coordinators" : "";
    return switch (statement.entity()) {
      case ACCOUNT -> "Account,Descr,Org" + (withAssociations ? OF_ACCOUNT : "") + coordinators;
      case USER -> "User,DefaultAccount,Admin" + (withAssociations ? OF_USER : "") + coordinators;
      case ASSOCIATION -> has("wolimits") ? "Cluster,Account,User,Partition" : ASSOCIATION;
      case COORDINATOR -> "Account,User";
      case CLUSTER ->
          "Cluster,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,QOS,DefaultQOS";
      case QOS -> QOS;
      case EVENT -> "Cluster,NodeName,TimeStart,TimeEnd,State,Reason,User";
      case TRANSACTION -> "Time,Action,Actor,Where,Info";
    };
  }

  private List<Row> qos() {
    statement.allow(Keyword.NAME, Keyword.QOS);
    Predicate<String> names = AccountTree.among(statement.values(Keyword.NAME, Keyword.QOS));
    return source.qos().stream()
        .filter(qos -> names.test(qos.getName()))
        .<Row>map(
            qos ->
                key ->
                    switch (key) {
                      case NAME, QOS -> qos.getName();
                      case DESCRIPTION ->
                          qos.getDescription().isEmpty() ? qos.getName() : qos.getDescription();
                      case FLAGS -> QosFlags.text(qos);
                      case PRIORITY -> Integer.toString(qos.getRank().getPriority());
                      case GRACE_TIME -> TimeSpans.full(qos.getRank().getGraceTime().getSeconds());
                      case PREEMPT -> String.join(",", qos.getPreemptsList());
                      case PREEMPT_MODE ->
                          qos.getRank()
                              .getPreemption()
                              .name()
                              .replace("PREEMPTION_", "")
                              .replace("UNSPECIFIED", "cluster")
                              .toLowerCase(Locale.ROOT);
                      case USAGE_FACTOR ->
                          String.format(
                              Locale.ROOT, "%.6f", qos.hasUsageFactor() ? qos.getUsageFactor() : 1);
                      default -> LimitValues.text(qos, key);
                    })
        .toList();
  }

  private List<Row> transactions(ZonedDateTime now) {
    statement.allow(
        Keyword.ACCOUNT, Keyword.USER, Keyword.ACTOR, Keyword.ACTION, Keyword.START, Keyword.END);
    List<String> accounts = statement.lowered(Keyword.ACCOUNT);
    ListAuditEntriesRequest.Builder request =
        ListAuditEntriesRequest.newBuilder()
            .setAccount(accounts.size() == 1 ? accounts.getFirst() : "");
    statement
        .values(Keyword.START)
        .forEach(start -> request.setSince(DateTimes.timestamp(DateTimes.parse(start, now))));
    long end =
        statement.values(Keyword.END).stream()
            .mapToLong(text -> DateTimes.parse(text, now).toEpochSecond())
            .min()
            .orElse(Long.MAX_VALUE);
    Predicate<String> chosen = AccountTree.among(accounts);
    Predicate<String> users = AccountTree.among(statement.values(Keyword.USER));
    Predicate<String> actors = AccountTree.among(statement.values(Keyword.ACTOR));
    Predicate<String> actions = AccountTree.among(statement.lowered(Keyword.ACTION));
    return source.audit(request.build()).reversed().stream()
        .filter(
            entry ->
                entry.getTime().getSeconds() <= end
                    && chosen.test(entry.getAccount())
                    && users.test(entry.getSubject())
                    && actors.test(entry.getActor())
                    && actions.test(entry.getAction()))
        .<Row>map(
            entry ->
                key ->
                    switch (key) {
                      case TIME -> DateTimes.format(entry.getTime(), now.getZone());
                      case ACTION -> entry.getAction();
                      case ACTOR -> entry.getActor();
                      case ACCOUNT -> entry.getAccount();
                      case USER -> entry.getSubject();
                      case CLUSTER -> ThisCluster.NAME;
                      case WHERE -> (entry.getAccount() + " " + entry.getSubject()).strip();
                      case INFO ->
                          entry.getDetail()
                              + (entry.getReason().isEmpty() ? "" : " (" + entry.getReason() + ")");
                      default -> "";
                    })
        .toList();
  }

  /** As in Slurm, those since the day before unless a start is given. */
  private List<Row> events(ZonedDateTime now) {
    statement.allow(
        Keyword.NODE, Keyword.START, Keyword.END, Keyword.STATE, Keyword.USER, Keyword.REASON);
    ListNodeEventsRequest.Builder request =
        ListNodeEventsRequest.newBuilder()
            .setNodes(
                statement.conditions().stream()
                    .filter(given -> given.key() == Keyword.NODE)
                    .map(KeyValue::value)
                    .collect(Collectors.joining(",")))
            .setSince(DateTimes.timestamp(now.truncatedTo(ChronoUnit.DAYS).minusDays(1)));
    statement
        .values(Keyword.START)
        .forEach(start -> request.setSince(DateTimes.timestamp(DateTimes.parse(start, now))));
    statement
        .values(Keyword.END)
        .forEach(end -> request.setUntil(DateTimes.timestamp(DateTimes.parse(end, now))));
    Predicate<String> states = AccountTree.among(statement.lowered(Keyword.STATE));
    Predicate<String> users = AccountTree.among(statement.values(Keyword.USER));
    Predicate<String> reasons = AccountTree.among(statement.values(Keyword.REASON));
    return source.events(request.build()).reversed().stream()
        .filter(
            event ->
                states.test(event.getState().toLowerCase(Locale.ROOT))
                    && users.test(event.getUser())
                    && reasons.test(event.getReason()))
        .<Row>map(
            event ->
                key ->
                    switch (key) {
                      case CLUSTER -> ThisCluster.NAME;
                      case NODE -> event.getNode();
                      case START, TIME_START ->
                          DateTimes.format(event.getStartTime(), now.getZone());
                      case END, TIME_END ->
                          event.hasEndTime()
                              ? DateTimes.format(event.getEndTime(), now.getZone())
                              : "Unknown";
                      case DURATION ->
                          TimeSpans.full(
                              Math.max(
                                  0,
                                  (event.hasEndTime()
                                          ? event.getEndTime().getSeconds()
                                          : now.toEpochSecond())
                                      - event.getStartTime().getSeconds()));
                      case STATE -> event.getState();
                      case REASON -> event.getReason();
                      case USER -> event.getUser();
                      default -> "";
                    })
        .toList();
  }

  /** The rows that come from the tree of accounts. */
  private final class Associations {
    private final AccountTree tree;
    private final Map<String, String> defaults;
    private final Map<String, String> coordinated;
    private final List<String> everyQos;

    Associations(AccountTree tree) {
      this.tree = tree;
      List<String> users =
          statement.entity() == Statement.Entity.USER
              ? statement.values(Keyword.NAME, Keyword.USER)
              : statement.values(Keyword.USER);
      defaults =
          keys.contains(Keyword.DEFAULT_ACCOUNT)
              ? defaults(source.members(List.of(), users))
              : Map.of();
      coordinated = coordinated(tree);
      everyQos =
          keys.contains(Keyword.QOS) ? source.qos().stream().map(Qos::getName).toList() : List.of();
    }

    List<Row> rows() {
      return switch (statement.entity()) {
        case ACCOUNT ->
            withAssociations
                ? withMembers(
                    tree.matching(statement),
                    statement.lowered(Keyword.NAME, Keyword.ACCOUNT),
                    List.of())
                : tree.matching(statement).stream().map(this::row).toList();
        case USER -> {
          Set<String> seen = new HashSet<>();
          yield AccountTree.members(statement, source).stream()
              .sorted(Comparator.comparing(Member::getUser))
              .filter(member -> withAssociations || seen.add(member.getUser()))
              .flatMap(member -> rows(member).limit(withAssociations ? Long.MAX_VALUE : 1))
              .toList();
        }
        case COORDINATOR -> {
          statement.allow(Keyword.NAME, Keyword.USER, Keyword.ACCOUNT);
          Predicate<String> accounts = AccountTree.among(statement.lowered(Keyword.ACCOUNT));
          Predicate<String> users = AccountTree.among(statement.values(Keyword.NAME, Keyword.USER));
          yield tree.all().stream()
              .filter(account -> accounts.test(account.getName()))
              .flatMap(
                  account ->
                      account.getCoordinatorsList().stream()
                          .filter(users)
                          .map(user -> row(account, user, "", Terms.getDefaultInstance())))
              .toList();
        }
        case CLUSTER -> {
          statement.allow(Keyword.NAME);
          yield List.of(row(tree.get(AccountTree.ROOT)));
        }
        default -> associations();
      };
    }

    private List<Row> associations() {
      statement.allow(Keyword.ACCOUNT, Keyword.USER, Keyword.PARENT, Keyword.PARTITION);
      List<String> names = statement.lowered(Keyword.ACCOUNT);
      Predicate<String> named = AccountTree.among(names);
      Predicate<String> parents = AccountTree.among(statement.lowered(Keyword.PARENT));
      boolean below = has("withsubaccounts");
      List<Account> accounts =
          tree.depthFirst().stream()
              .filter(account -> parents.test(AccountTree.parent(account)))
              .filter(
                  account ->
                      below
                          ? tree.path(account.getName()).stream()
                              .map(Account::getName)
                              .anyMatch(named)
                          : named.test(account.getName()))
              .toList();
      return withMembers(accounts, below ? List.of() : names, statement.values(Keyword.USER));
    }

    private List<Row> withMembers(List<Account> accounts, List<String> names, List<String> users) {
      Map<String, List<Member>> members =
          source.members(names, users).stream().collect(Collectors.groupingBy(Member::getAccount));
      List<Row> rows = new ArrayList<>();
      for (Account account : accounts) {
        if (users.isEmpty() && AccountTree.among(statement.partitions()).test("")) {
          rows.add(row(account));
        }
        members
            .getOrDefault(account.getName(), List.of())
            .forEach(member -> rows(member).forEach(rows::add));
      }
      return rows;
    }

    private Row row(Account account) {
      return row(account, "", "", account.getTerms());
    }

    private Stream<Row> rows(Member member) {
      return AccountTree.associations(member, statement).entrySet().stream()
          .map(
              own ->
                  row(
                      tree.get(member.getAccount()),
                      member.getUser(),
                      own.getKey(),
                      own.getValue()));
    }

    private Row row(Account account, String user, String partition, Terms own) {
      Terms terms = has("woplimits") ? own : tree.inherited(own, account.getName());
      int depth = has("tree") ? tree.path(account.getName()).size() - (user.isEmpty() ? 1 : 0) : 0;
      boolean ofUser = statement.entity() == Statement.Entity.USER;
      return key ->
          switch (key) {
            case ACCOUNT -> " ".repeat(depth) + account.getName();
            case NAME -> ofUser ? user : account.getName();
            case USER -> user;
            case CLUSTER -> ThisCluster.NAME;
            case PARENT -> user.isEmpty() ? AccountTree.parent(account) : "";
            case DESCRIPTION -> account.getDescription();
            case ORGANIZATION -> account.getOrganization();
            case AWARD_ONLY -> account.getAwardOnly() ? "yes" : "no";
            case DEFAULT_ACCOUNT -> defaults.getOrDefault(user, "");
            case ADMIN -> user.isEmpty() ? "" : "None";
            case COORDINATORS ->
                ofUser
                    ? coordinated.getOrDefault(user, "")
                    : String.join(",", account.getCoordinatorsList());
            case SHARES -> shares(terms);
            case PARTITION -> partition;
            case FLAGS -> flags(terms);
            case QOS ->
                String.join(
                    ",",
                    new TreeSet<>(
                        terms.getQosCount() > 0 || has("woplimits")
                            ? terms.getQosList()
                            : everyQos));
            case DEFAULT_QOS -> terms.getDefaultQos();
            default -> LimitValues.text(terms, key);
          };
    }
  }
}
