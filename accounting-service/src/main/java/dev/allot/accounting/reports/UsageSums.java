package dev.allot.accounting.reports;

import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportGrouping;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Reports what jobs held, and what they were charged. */
final class UsageSums {
  static final List<ReportGrouping> USUAL = List.of(ReportGrouping.REPORT_GROUPING_TREE);
  static final Set<ReportGrouping> ALLOWED =
      Set.of(
          ReportGrouping.REPORT_GROUPING_MONTH,
          ReportGrouping.REPORT_GROUPING_ACCOUNT,
          ReportGrouping.REPORT_GROUPING_TREE,
          ReportGrouping.REPORT_GROUPING_INSTITUTION,
          ReportGrouping.REPORT_GROUPING_USER,
          ReportGrouping.REPORT_GROUPING_PARTITION,
          ReportGrouping.REPORT_GROUPING_QOS,
          ReportGrouping.REPORT_GROUPING_GPU_TYPE);

  private static final List<String> FIGURES =
      List.of("runs", "cpu", "memory", "gpu", "node", "billed", "cores", "rgus");

  private UsageSums() {}

  static Report report(Question question) {
    Rows rows = new Rows(question);
    query(question, Groupings.columns(question.groupings()), row -> rows.add(row, FIGURES));
    return rows.into(
            question.narrowedReport("Usage"),
            List.of(
                "Runs started",
                "CPU-hours",
                "Memory GiB-hours",
                "GPU-hours",
                "Node-hours",
                "Billing-hours",
                "Charged core-hours",
                "Charged RGU-hours"),
            sums ->
                new double[] {
                  sums[0],
                  sums[1] / Rows.HOUR,
                  sums[2] / Rows.GIB_HOUR,
                  sums[3] / Rows.HOUR,
                  sums[4] / Rows.HOUR,
                  sums[5] / Rows.HOUR,
                  sums[6] / Rows.HOUR,
                  sums[7] / Rows.HOUR
                })
        .build();
  }

  /** Sums the ledger and the refunds by some columns. */
  static void query(Question question, String columns, RowCallbackHandler rows) {
    String source =
        question.union(
            "SELECT * FROM monthly_usage",
            part -> {
              String within =
                  " WHERE to_millis >= %d AND from_millis < %d AND %s"
                      .formatted(part.fromMillis(), part.toMillis(), question.conditions());
              String sums =
                  question
                      .transaction()
                      .sql("SELECT usage_query(?, ?, ?)")
                      .params(
                          "SELECT *, 1 AS times FROM ledger"
                              + within
                              + " AND to_day >= "
                              + part.fromMillis() / Duration.ofDays(1).toMillis(),
                          "SELECT * FROM refund_spans" + within,
                          "'{%d,%d}'::bigint[]".formatted(part.fromMillis(), part.toMillis()))
                      .query(String.class)
                      .single();
              return "SELECT %d, account, user_name, partition_name, qos, gpu_type, %s FROM (%s) AS part"
                  .formatted(part.month(), String.join(", ", FIGURES), sums);
            });
    question
        .sql(
            "SELECT %s, %s FROM (%s) AS sums GROUP BY %1$s"
                .formatted(
                    columns,
                    FIGURES.stream()
                        .map("sum(%1$s) AS %1$s"::formatted)
                        .collect(Collectors.joining(", ")),
                    source))
        .query(rows);
  }
}
