package dev.allot.accounting.reports;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportGrouping;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.platform.errors.ApiErrors;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reports what was awarded for a period against what was delivered. */
final class AwardsDelivered {
  static final List<ReportGrouping> USUAL = List.of(ReportGrouping.REPORT_GROUPING_ACCOUNT);
  static final Set<ReportGrouping> ALLOWED =
      Set.of(
          ReportGrouping.REPORT_GROUPING_MONTH,
          ReportGrouping.REPORT_GROUPING_ACCOUNT,
          ReportGrouping.REPORT_GROUPING_TREE,
          ReportGrouping.REPORT_GROUPING_INSTITUTION);

  private AwardsDelivered() {}

  static Report report(Question question) {
    if (!question.user().isEmpty()) {
      throw ApiErrors.invalid("user", "awards are made to accounts. Leave the user out.");
    }
    Deliveries deliveries = new Deliveries(question);
    Set<String> accounts = Set.copyOf(question.accounts());
    Rows rows = new Rows(question);
    for (Map.Entry<Deliveries.Key, Deliveries.Figures> entry : deliveries.figures.entrySet()) {
      Deliveries.Key key = entry.getKey();
      if (question.visibility().sees(key.account())
          && (accounts.isEmpty() || accounts.contains(key.account()))) {
        double[] figures = new double[4];
        int first = key.ranking() == Ranking.CPU ? 0 : 2;
        figures[first] = entry.getValue().awarded() / Rows.HOUR;
        figures[first + 1] = entry.getValue().delivered() / Rows.HOUR;
        rows.add(Map.of("month", Integer.toString(key.month()), "account", key.account()), figures);
      }
    }
    Report.Builder report =
        question
            .report("Awarded and delivered")
            .setSince(Timestamps.fromMillis(deliveries.fromMillis))
            .setUntil(Timestamps.fromMillis(deliveries.toMillis));
    if (!question.visibility().seesAll()) {
      report.addNotes("This has only the accounts that you are in or coordinate.");
    }
    return rows.into(
            report,
            List.of(
                "Awarded core-hours",
                "Delivered core-hours",
                "Cores delivered %",
                "Awarded RGU-hours",
                "Delivered RGU-hours",
                "RGUs delivered %"),
            sums ->
                new double[] {
                  sums[0],
                  sums[1],
                  Rows.percent(sums[1], sums[0]),
                  sums[2],
                  sums[3],
                  Rows.percent(sums[3], sums[2])
                })
        .build();
  }
}
