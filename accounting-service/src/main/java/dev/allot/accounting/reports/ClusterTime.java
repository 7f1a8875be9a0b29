package dev.allot.accounting.reports;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportGrouping;
import dev.allot.api.v1.ReportRow;
import dev.allot.platform.errors.ApiErrors;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.DoubleStream;

/**
 * Reports the cluster's time as allocated, idle, reserved and down. What is idle is what the other
 * three leave of the capacity.
 */
final class ClusterTime {
  static final Set<ReportGrouping> ALLOWED = Set.of(ReportGrouping.REPORT_GROUPING_MONTH);

  private static final List<String> RESOURCES = List.of("cpu", "gpu");
  private static final int CAPACITY = 0;
  private static final int ALLOCATED = 1;
  private static final int RESERVED = 2;
  private static final int DOWN = 3;

  private static final String QUERY =
      """
      SELECT month, sum(cpus * seconds) AS cpu, sum(gpus * seconds) AS gpu,
        sum(reserved_cpus * seconds) AS reserved_cpu, sum(reserved_gpus * seconds) AS reserved_gpu,
        sum(down_cpus * seconds) AS down_cpu, sum(down_gpus * seconds) AS down_gpu
      FROM (SELECT *, lead(millis, 1, :until) OVER (ORDER BY millis) AS next FROM capacity_history
        WHERE millis < :until AND millis >= (SELECT coalesce(max(millis), 0) FROM capacity_history WHERE millis <= :since)) AS spans
      JOIN unnest(:months::int[], :starts::bigint[], :ends::bigint[]) AS part (month, since, until) ON next > since AND millis < until,
        LATERAL (SELECT (least(next, until) - greatest(millis, since))::float8 / 1000 AS seconds) AS within
      GROUP BY month
      """;

  private ClusterTime() {}

  static Report report(Question asked) {
    if (!asked.accounts().isEmpty() || !asked.user().isEmpty()) {
      throw ApiErrors.invalid(
          "account", "the cluster's time is no account's or user's. Leave those out.");
    }
    // Everyone may see the sums of the whole cluster.
    Question question =
        asked
            .from(
                asked
                    .transaction()
                    .sql("SELECT coalesce(min(millis), ?) FROM capacity_history")
                    .param(asked.untilMillis())
                    .query(Long.class)
                    .single())
            .unhidden();
    Table<Integer, String, double[]> months = TreeBasedTable.create();
    List<Months.Part> parts = question.parts();
    question
        .sql(QUERY)
        .param("since", question.sinceMillis())
        .param("until", question.untilMillis())
        .param("months", parts.stream().mapToInt(Months.Part::month).toArray())
        .param("starts", parts.stream().mapToLong(Months.Part::fromMillis).toArray())
        .param("ends", parts.stream().mapToLong(Months.Part::toMillis).toArray())
        .query(
            (ResultSet row) -> {
              for (String resource : RESOURCES) {
                months.put(
                    row.getInt("month"),
                    resource,
                    new double[] {
                      row.getDouble(resource),
                      0,
                      row.getDouble("reserved_" + resource),
                      row.getDouble("down_" + resource)
                    });
              }
            });
    UsageSums.query(
        question,
        "month",
        row -> {
          for (String resource : RESOURCES) {
            requireNonNull(months.get(row.getInt("month"), resource))[ALLOCATED] =
                row.getDouble(resource);
          }
        });
    Report.Builder report =
        question
            .report("The cluster's time")
            .addLabelNames("Resource")
            .addAllValueNames(
                List.of(
                    "Capacity hours",
                    "Allocated hours",
                    "Idle hours",
                    "Reserved hours",
                    "Down hours",
                    "Overcommitted hours",
                    "Allocated %"));
    for (String resource : RESOURCES) {
      String name = resource.toUpperCase(Locale.ROOT);
      List<double[]> figures = new ArrayList<>();
      boolean exists =
          months.column(resource).values().stream().anyMatch(sums -> sums[CAPACITY] > 0);
      months
          .column(resource)
          .forEach(
              (month, sums) -> {
                if (exists) {
                  figures.add(hours(sums));
                  report.addRows(
                      row(figures.getLast()).addLabels(Months.label(month)).addLabels(name));
                }
              });
      figures.stream()
          .reduce(Rows::sum)
          .ifPresent(total -> report.addTotals(row(total).addLabels("Total").addLabels(name)));
    }
    if (question.sinceMillis() > asked.sinceMillis()) {
      report.addNotes(
          "The period is cut short, since the capacity before its start is not on record.");
    }
    return report.build();
  }

  private static double[] hours(double[] sums) {
    double left = sums[CAPACITY] - sums[ALLOCATED] - sums[RESERVED] - sums[DOWN];
    return DoubleStream.of(
            sums[CAPACITY],
            sums[ALLOCATED],
            Math.max(0, left),
            sums[RESERVED],
            sums[DOWN],
            Math.max(0, -left))
        .map(seconds -> seconds / Rows.HOUR)
        .toArray();
  }

  private static ReportRow.Builder row(double[] hours) {
    return Rows.row(hours).addValues(Rows.percent(hours[ALLOCATED], hours[CAPACITY]));
  }
}
