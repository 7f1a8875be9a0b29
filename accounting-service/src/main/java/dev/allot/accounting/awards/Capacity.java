package dev.allot.accounting.awards;

import dev.allot.accounting.store.Transaction;
import dev.allot.engine.model.accounts.Decay;
import dev.allot.engine.model.accounts.Programme;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.platform.rpc.fields.Ranges;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Stores how many cores and RGUs the nodes have, and warns when awards promise more. */
public record Capacity(Transaction transaction) {
  /**
   * Ignores a report of zero, which comes from a scheduler that has not yet heard from any node.
   */
  public static void report(JdbcClient jdbc, double cores, double rgus) {
    if (Ranges.real("cores", cores, 0, Double.MAX_VALUE)
            + Ranges.real("rgus", rgus, 0, Double.MAX_VALUE)
        > 0) {
      jdbc.sql(
              "UPDATE capacity SET cores = :cores, rgus = :rgus WHERE (cores, rgus) <> (:cores, :rgus)")
          .param("cores", cores)
          .param("rgus", rgus)
          .update();
    }
  }

  /** Compares the capacity with the peak of all stored awards from now on. */
  List<String> warnings() {
    RankingAmounts ofNodes =
        transaction
            .sql("SELECT cores, rgus FROM capacity")
            .query((row, _) -> new RankingAmounts(row.getDouble(1), row.getDouble(2)))
            .single();
    RankingAmounts declared =
        new RankingAmounts(
            transaction.programme().given().getCores(),
            transaction.programme().given().getTotalRgus());
    RankingAmounts capacity = new Programme(Decay.WEEK, Tariff.DEFAULT, declared).toAward(ofNodes);
    List<Target> targets =
        new AwardTable(transaction)
            .between(transaction.today(), LocalDate.MAX).stream()
                .flatMap(award -> award.targets().stream())
                .toList();
    List<String> warnings = new ArrayList<>();
    for (Ranking ranking : Ranking.values()) {
      Target.Peak peak = Target.peak(targets, ranking, transaction.nowMillis());
      double there = capacity.get(ranking);
      if (peak.rate() > there * (1 + 1e-9) && (there > 0 || !ofNodes.equals(RankingAmounts.NONE))) {
        warnings.add(
            String.format(
                Locale.ROOT,
                "More is awarded than the cluster has: %,.1f %ss from %s, of %,.1f. Not every target can be met.",
                peak.rate(),
                ranking.unit(),
                transaction.programme().dayOf(peak.fromMillis()),
                there));
      }
    }
    return warnings;
  }
}
