package dev.allot.accounting.reports;

import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportGrouping;
import dev.allot.api.v1.ReportRow;
import java.sql.ResultSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Reports what runs held and did not use, the most CPU time first. */
final class Waste {
  static final List<ReportGrouping> USUAL =
      List.of(ReportGrouping.REPORT_GROUPING_USER, ReportGrouping.REPORT_GROUPING_ACCOUNT);
  static final Set<ReportGrouping> ALLOWED =
      Set.of(
          ReportGrouping.REPORT_GROUPING_MONTH,
          ReportGrouping.REPORT_GROUPING_ACCOUNT,
          ReportGrouping.REPORT_GROUPING_INSTITUTION,
          ReportGrouping.REPORT_GROUPING_USER,
          ReportGrouping.REPORT_GROUPING_PARTITION);

  private static final List<String> FIGURES =
      List.of("runs", "cpu_held", "cpu_used", "memory_held", "memory_used", "gpu_held", "gpu_used");

  private Waste() {}

  static Report report(Question question) {
    String source =
        question.union(
            "SELECT * FROM monthly_waste",
            part ->
                "SELECT %d, account, user_name, partition_name, 1, %s FROM runs WHERE end_millis >= %d AND end_millis < %d AND %s"
                    .formatted(
                        part.month(),
                        String.join(", ", FIGURES.subList(1, FIGURES.size())),
                        part.fromMillis(),
                        part.toMillis(),
                        question.conditions()));
    Rows rows = new Rows(question);
    question
        .sql(
            "SELECT %s, %s FROM (%s) AS sums GROUP BY %1$s"
                .formatted(
                    Groupings.columns(question.groupings()),
                    FIGURES.stream()
                        .map("sum(%1$s) AS %1$s"::formatted)
                        .collect(Collectors.joining(", ")),
                    source))
        .query((ResultSet row) -> rows.add(row, FIGURES));
    Report.Builder report =
        rows.into(
            question.narrowedReport("Waste"),
            List.of(
                "Runs ended",
                "Unused CPU-hours",
                "CPU used %",
                "Unused memory GiB-hours",
                "Memory used %",
                "Unused GPU-hours",
                "GPU used %"),
            sums ->
                new double[] {
                  sums[0],
                  (sums[1] - sums[2]) / Rows.HOUR,
                  Rows.percent(sums[2], sums[1]),
                  (sums[3] - sums[4]) / Rows.GIB_HOUR,
                  Rows.percent(sums[4], sums[3]),
                  (sums[5] - sums[6]) / Rows.HOUR,
                  Rows.percent(sums[6], sums[5])
                });
    List<ReportRow> sorted =
        report.getRowsList().stream()
            .sorted(Comparator.comparingDouble(row -> -row.getValues(1)))
            .toList();
    return report.clearRows().addAllRows(sorted).build();
  }
}
