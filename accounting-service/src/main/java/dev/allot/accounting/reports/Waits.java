package dev.allot.accounting.reports;

import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportGrouping;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.platform.errors.ApiErrors;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.json.JsonMapper;

/** Reports how long runs waited. Percentiles are read off counts of waits in steps that double. */
final class Waits {
  static final List<ReportGrouping> USUAL = List.of(ReportGrouping.REPORT_GROUPING_SIZE);
  static final Set<ReportGrouping> ALLOWED =
      Set.of(
          ReportGrouping.REPORT_GROUPING_MONTH,
          ReportGrouping.REPORT_GROUPING_ACCOUNT,
          ReportGrouping.REPORT_GROUPING_INSTITUTION,
          ReportGrouping.REPORT_GROUPING_PARTITION,
          ReportGrouping.REPORT_GROUPING_SIZE,
          ReportGrouping.REPORT_GROUPING_STANDING);

  private static final int STEPS = 64;

  // The figures are a count for each step, and then these.
  private static final int RUNS = STEPS;
  private static final int SECONDS = STEPS + 1;
  private static final int LONGEST = STEPS + 2;

  private Waits() {}

  static Report report(Question question) {
    if (!question.user().isEmpty()) {
      throw ApiErrors.invalid("user", "waits are reported for accounts. Leave the user out.");
    } else if (question.isNarrowed()) {
      throw ApiErrors.denied(
          "Only staff, operators and an account's coordinators see its waits. Name an account that you coordinate.");
    }
    boolean byStanding = question.groupings().contains(ReportGrouping.REPORT_GROUPING_STANDING);
    int firstMonth = question.parts().stream().mapToInt(Months.Part::month).min().orElse(0);
    String source =
        question.union(
            "SELECT * FROM monthly_waits",
            part ->
                "SELECT %d, size, wait_step, 1, wait_seconds, wait_seconds, account, partition_name, ranking FROM runs WHERE end_millis >= %d AND end_millis < %d AND %s"
                    .formatted(
                        part.month(), part.fromMillis(), part.toMillis(), question.conditions()));
    String columns = Groupings.columns(question.groupings());
    Rows rows =
        new Rows(
            question,
            (one, other) -> {
              double[] both = Rows.sum(one, other);
              both[LONGEST] = Math.max(one[LONGEST], other[LONGEST]);
              return both;
            });
    question
        .sql(
            """
        SELECT %s, wait_step, sum(runs) AS runs, sum(wait_seconds) AS seconds, max(longest) AS longest
        FROM (%s) AS waits %s
        GROUP BY %s, wait_step
        """
                .formatted(
                    columns
                        .replace("size", "ranking || lpad(size::text, 2, '0') AS size")
                        .replace("standing", "coalesce(standing, 'no award') AS standing"),
                    source,
                    byStanding
                        ? ", LATERAL (SELECT (SELECT :standings::jsonb) -> account ->> (2 * (month - :first) + (ranking = 'GPU')::int) AS standing) AS stood"
                        : "",
                    columns.replace("size", "ranking, waits.size")))
        .param("first", firstMonth)
        .param("standings", byStanding ? standings(question, firstMonth) : "{}")
        .query(
            (ResultSet row) -> {
              double[] figures = new double[LONGEST + 1];
              figures[row.getInt("wait_step")] = row.getDouble("runs");
              figures[RUNS] = row.getDouble("runs");
              figures[SECONDS] = row.getDouble("seconds");
              figures[LONGEST] = row.getDouble("longest");
              rows.add(rows.keys(row), figures);
            });
    return rows.into(
            question.report("Waits"),
            List.of(
                "Runs ended",
                "Mean wait hours",
                "Median wait hours",
                "90th percentile hours",
                "Longest wait hours"),
            sums ->
                new double[] {
                  sums[RUNS],
                  sums[SECONDS] / sums[RUNS] / Rows.HOUR,
                  percentile(sums, 0.5) / Rows.HOUR,
                  percentile(sums, 0.9) / Rows.HOUR,
                  sums[LONGEST] / Rows.HOUR
                })
        .build();
  }

  /**
   * As JSON, for each account a list with two standings for each month. Looking them up there is
   * twice as fast as a join.
   */
  private static String standings(Question question, int firstMonth) {
    if (question.parts().isEmpty()) {
      return "{}";
    }
    int months = question.parts().size();
    Map<String, String[]> lists = new HashMap<>();
    new Deliveries(question)
        .standings()
        .forEach(
            (key, standing) ->
                lists
                        .computeIfAbsent(key.account(), _ -> new String[2 * months])[
                        2 * (key.month() - firstMonth) + (key.ranking() == Ranking.GPU ? 1 : 0)] =
                    standing);
    return JsonMapper.shared().writeValueAsString(lists);
  }

  /** In seconds, as if the waits within a step were evenly spread. */
  private static double percentile(double[] sums, double share) {
    double left = share * sums[RUNS];
    int step = 0;
    for (; sums[step] < left; step++) {
      left -= sums[step];
    }
    return Math.min(sums[LONGEST], Math.scalb(1 + left / sums[step], step) - 1);
  }
}
