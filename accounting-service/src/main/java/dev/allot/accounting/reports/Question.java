package dev.allot.accounting.reports;

import com.google.protobuf.util.Timestamps;
import dev.allot.accounting.accounts.Visibility;
import dev.allot.accounting.store.AccountTable;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.GetReportRequest;
import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportGrouping;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Times;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A request for a report that has been checked.
 *
 * @param accounts the account that it is about with its descendants, or empty for all
 * @param user empty for all
 * @param hides whether it leaves out the jobs that the caller may not see
 */
record Question(
    Transaction transaction,
    AccountTable tree,
    Visibility visibility,
    long sinceMillis,
    long untilMillis,
    List<ReportGrouping> groupings,
    List<String> accounts,
    String user,
    boolean hides) {
  private static final int LONGEST_SECONDS = 25;

  /** The usual groupings are for a request that gives none. */
  static Question of(
      Transaction transaction,
      GetReportRequest request,
      List<ReportGrouping> usual,
      Set<ReportGrouping> allowed) {
    long until =
        Math.min(
            transaction.nowMillis(),
            request.hasUntil() ? Times.millis("until", request.getUntil()) : Long.MAX_VALUE);
    if (request.hasSince()
        && request.hasUntil()
        && Timestamps.compare(request.getUntil(), request.getSince()) < 0) {
      throw ApiErrors.invalid("until", "is before since. Swap them.");
    }
    long since =
        request.hasSince()
            ? Times.millis("since", request.getSince())
            : transaction
                .programme()
                .startOf(
                    transaction
                        .sql("SELECT coalesce(min(day), ?) FROM daily_usage")
                        .param(transaction.today())
                        .query(LocalDate.class)
                        .single()
                        .withDayOfMonth(1));
    List<ReportGrouping> groupings =
        request.getGroupByCount() == 0
            ? usual
            : request.getGroupByList().stream().distinct().toList();
    if (!allowed.containsAll(groupings)) {
      throw ApiErrors.invalid(
          "groupBy",
          "this report goes only by "
              + allowed.stream().sorted().map(Groupings::word).collect(Collectors.joining(", "))
              + ".");
    }
    if (groupings.contains(ReportGrouping.REPORT_GROUPING_TREE)
        && groupings.contains(ReportGrouping.REPORT_GROUPING_ACCOUNT)) {
      throw ApiErrors.invalid("groupBy", "has both account and tree. Keep one.");
    }
    AccountTable tree = new AccountTable(transaction.jdbc());
    String account =
        request.getAccount().isEmpty()
            ? AccountTable.ROOT
            : Names.account("account", request.getAccount());
    if (tree.pathToRoot(account).isEmpty()
        && !transaction
            .sql("SELECT EXISTS (SELECT FROM daily_usage WHERE account = ?)")
            .param(account)
            .query(Boolean.class)
            .single()) {
      throw ApiErrors.notFound("There is no account " + ApiErrors.quote(account) + ".");
    }
    return new Question(
        transaction,
        tree,
        Visibility.of(transaction),
        Math.min(since, until),
        until,
        groupings,
        account.equals(AccountTable.ROOT) ? List.of() : tree.subtree(account),
        request.getUser().isEmpty() ? "" : Names.name("user", request.getUser()),
        true);
  }

  Question from(long millis) {
    return new Question(
        transaction,
        tree,
        visibility,
        Math.clamp(millis, sinceMillis, untilMillis),
        untilMillis,
        groupings,
        accounts,
        user,
        hides);
  }

  Question unhidden() {
    return new Question(
        transaction, tree, visibility, sinceMillis, untilMillis, groupings, accounts, user, false);
  }

  List<Months.Part> parts() {
    return new Months(transaction.programme().zone()).parts(transaction, sinceMillis, untilMillis);
  }

  /** Whether it may cover more than the caller may see. */
  boolean isNarrowed() {
    return hides
        && !visibility.seesAll()
        && !visibility.caller().actsFor(user)
        && (accounts.isEmpty() || !visibility.oversees(accounts.getFirst()));
  }

  /** Picks the rows that it covers and that the caller may see. */
  String conditions() {
    return (accounts.isEmpty() ? "true" : "account = ANY (:accounts::text[])")
        + (user.isEmpty() ? "" : " AND user_name = :user")
        + (isNarrowed()
            ? " AND (user_name = :caller OR account = ANY (:coordinated::text[]))"
            : "");
  }

  /** A query that may use those conditions. */
  JdbcClient.StatementSpec sql(String query) {
    return transaction
        .sql(query)
        .withQueryTimeout(LONGEST_SECONDS)
        .withFetchSize(10_000)
        .param("accounts", accounts.toArray(String[]::new))
        .param("user", user)
        .param("caller", visibility.caller().name())
        .param("coordinated", visibility.coordinated().toArray(String[]::new));
  }

  /**
   * The rows of a table of monthly sums for the months that it covers whole, with a query's for
   * each other part.
   */
  String union(String stored, Function<Months.Part, String> live) {
    List<Months.Part> parts = parts();
    String whole =
        parts.stream()
            .filter(Months.Part::summed)
            .map(part -> Integer.toString(part.month()))
            .collect(Collectors.joining(","));
    return Stream.concat(
            Stream.of(
                "%s WHERE month = ANY ('{%s}'::int[]) AND %s"
                    .formatted(stored, whole, conditions())),
            parts.stream().filter(part -> !part.summed()).map(live))
        .collect(Collectors.joining(" UNION ALL "));
  }

  Report.Builder report(String title) {
    Report.Builder report =
        Report.newBuilder()
            .setTitle(
                title
                    + (user.isEmpty() ? "" : " of user " + user)
                    + (accounts.isEmpty() ? "" : " in account " + accounts.getFirst()))
            .setSince(Timestamps.fromMillis(sinceMillis))
            .setUntil(Timestamps.fromMillis(untilMillis))
            .setTimeZone(transaction.programme().zone().getId().replaceFirst("^Z$", "UTC"));
    return report.addAllLabelNames(groupings.stream().map(Groupings::heading).toList());
  }

  /** The same for a report that its conditions may have narrowed. */
  Report.Builder narrowedReport(String title) {
    return report(title)
        .addAllNotes(
            isNarrowed()
                ? List.of(
                    "This has only your own jobs, and those of the accounts that you coordinate.")
                : List.of());
  }
}
