package dev.allot.accounting.reports;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import dev.allot.accounting.store.AccountTable;
import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportGrouping;
import dev.allot.api.v1.ReportRow;
import dev.allot.platform.errors.ApiErrors;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Adds up figures by the groupings of a question, and gives them in order as the rows of a report.
 */
final class Rows {
  static final double HOUR = 3600;
  static final double GIB_HOUR = 1024 * HOUR;

  private static final int MAX_ROWS = 200_000;
  private static final String NONE = "(none)";

  private final Question question;
  private final BinaryOperator<double[]> merger;
  private final Map<List<String>, double[]> sums = new HashMap<>();
  private final Map<String, List<String>> paths = new HashMap<>();
  private double @Nullable [] total;

  Rows(Question question) {
    this(question, Rows::sum);
  }

  /** The merger gives a new array. */
  Rows(Question question, BinaryOperator<double[]> merger) {
    this.question = question;
    this.merger = merger;
  }

  static double[] sum(double[] one, double[] other) {
    double[] sum = new double[one.length];
    Arrays.setAll(sum, index -> one[index] + other[index]);
    return sum;
  }

  /** Adds a row of a query, whose figures are in these columns. */
  void add(ResultSet row, List<String> columns) throws SQLException {
    double[] figures = new double[columns.size()];
    for (int index = 0; index < figures.length; index++) {
      figures[index] = row.getDouble(columns.get(index));
    }
    add(keys(row), figures);
  }

  /** A row's values in the columns that {@link Groupings} names. */
  Map<String, String> keys(ResultSet row) throws SQLException {
    Map<String, String> keys = new HashMap<>();
    for (ReportGrouping grouping : question.groupings()) {
      keys.put(Groupings.column(grouping), row.getString(Groupings.column(grouping)));
    }
    return keys;
  }

  void add(Map<String, String> keys, double[] figures) {
    List<List<String>> labels = new ArrayList<>();
    for (ReportGrouping grouping : question.groupings()) {
      labels.add(labels(grouping, requireNonNull(keys.get(Groupings.column(grouping)))));
    }
    Lists.cartesianProduct(labels).forEach(key -> sums.merge(List.copyOf(key), figures, merger));
    total = total == null ? figures : merger.apply(total, figures);
    if (sums.size() > MAX_ROWS) {
      throw ApiErrors.invalid(
          "groupBy",
          "would give over %,d rows. Group by less, or name an account or a shorter period."
              .formatted(MAX_ROWS));
    }
  }

  private List<String> labels(ReportGrouping grouping, String value) {
    return switch (grouping) {
      case REPORT_GROUPING_MONTH -> List.of(Months.label(Integer.parseInt(value)));
      case REPORT_GROUPING_TREE -> path(value);
      case REPORT_GROUPING_INSTITUTION ->
          List.of(
              question.tree().pathToRoot(value).stream()
                  .filter(question.tree()::has)
                  .map(name -> question.tree().get(name).getOrganization())
                  .filter(name -> !name.isEmpty())
                  .findFirst()
                  .orElse(NONE));
      default -> List.of(value.isEmpty() ? NONE : value);
    };
  }

  /**
   * From the top of the report down to an account. One that the tree never had hangs from the root.
   */
  private List<String> path(String account) {
    return paths.computeIfAbsent(
        account,
        _ -> {
          List<String> path = question.tree().pathToRoot(account).reversed();
          List<String> whole = path.isEmpty() ? List.of(AccountTable.ROOT, account) : path;
          return whole.subList(
              question.accounts().isEmpty()
                  ? 0
                  : Math.max(0, whole.indexOf(question.accounts().getFirst())),
              whole.size());
        });
  }

  /** Fills in the report's rows and total, with the values that each row's sums give. */
  Report.Builder into(
      Report.Builder report, List<String> valueNames, UnaryOperator<double[]> values) {
    int tree = question.groupings().indexOf(ReportGrouping.REPORT_GROUPING_TREE);
    SortedMap<String, ReportRow> rows = new TreeMap<>();
    sums.forEach(
        (labels, figures) -> {
          ReportRow.Builder row =
              row(values.apply(figures)).setDepth(tree < 0 ? 0 : path(labels.get(tree)).size() - 1);
          StringJoiner order = new StringJoiner("\0");
          for (int index = 0; index < labels.size(); index++) {
            order.add(
                index == tree ? String.join("\1", path(labels.get(index))) : labels.get(index));
            row.addLabels(
                question.groupings().get(index) == ReportGrouping.REPORT_GROUPING_SIZE
                    ? size(labels.get(index))
                    : labels.get(index));
          }
          rows.put(order.toString(), row.build());
        });
    if (total != null) {
      report.addTotals(
          row(values.apply(total))
              .addLabels("Total")
              .addAllLabels(Collections.nCopies(question.groupings().size() - 1, "")));
    }
    return report.addAllValueNames(valueNames).addAllRows(rows.values());
  }

  /** A size comes as its ranking and its power of four, such as "CPU03". */
  private static String size(String key) {
    long most = 1L << (2 * Integer.parseInt(key.substring(3)));
    return most == 1
        ? "1 " + key.substring(0, 3)
        : "%d to %d %ss".formatted(most / 4 + 1, most, key.substring(0, 3));
  }

  static ReportRow.Builder row(double[] values) {
    return ReportRow.newBuilder().addAllValues(Doubles.asList(values));
  }

  static double percent(double part, double whole) {
    return whole > 0 ? 100 * part / whole : Double.NaN;
  }
}
