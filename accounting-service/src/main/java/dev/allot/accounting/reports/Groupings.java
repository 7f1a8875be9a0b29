package dev.allot.accounting.reports;

import dev.allot.api.v1.ReportGrouping;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * The names of the ways to tell a report's rows apart, and the columns of a query that each needs.
 */
final class Groupings {
  private Groupings() {}

  static String word(ReportGrouping grouping) {
    return grouping
        .name()
        .substring("REPORT_GROUPING_".length())
        .toLowerCase(Locale.ROOT)
        .replace('_', '-');
  }

  static String heading(ReportGrouping grouping) {
    return switch (grouping) {
      case REPORT_GROUPING_TREE -> "Account";
      case REPORT_GROUPING_QOS -> "QOS";
      case REPORT_GROUPING_GPU_TYPE -> "GPU type";
      default ->
          word(grouping).substring(0, 1).toUpperCase(Locale.ROOT) + word(grouping).substring(1);
    };
  }

  /** What to select and group by, under the names that {@link #column} gives. */
  static String columns(List<ReportGrouping> groupings) {
    return groupings.stream().map(Groupings::column).distinct().collect(Collectors.joining(", "));
  }

  static String column(ReportGrouping grouping) {
    return switch (grouping) {
      case REPORT_GROUPING_ACCOUNT, REPORT_GROUPING_TREE, REPORT_GROUPING_INSTITUTION -> "account";
      case REPORT_GROUPING_USER, REPORT_GROUPING_PARTITION -> word(grouping) + "_name";
      default -> word(grouping).replace('-', '_');
    };
  }
}
