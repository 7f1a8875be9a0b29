package dev.allot.accounting.usage;

import com.google.common.primitives.Longs;
import dev.allot.accounting.accounts.Visibility;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.JobCharge;
import dev.allot.api.v1.Ranking;
import dev.allot.platform.errors.ApiErrors;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Lists the charges of one job, or of all tasks of an array. */
record JobCharges(Transaction transaction) {
  List<JobCharge> of(long job, List<Long> tasks) {
    List<JobCharge> charges =
        transaction
            .sql(
                """
            SELECT attempt, user_name, account, qos, ranking, equivalents, usage_factor, refunded, unpriced,
              sum(sign * (to_millis - from_millis))
            FROM ledger WHERE job = ? OR job = ANY (?::bigint[])
            GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9 ORDER BY attempt, min(interval_number), min(job)
            """)
            .params(job, Longs.toArray(tasks))
            .query((row, _) -> charge(row))
            .list();
    Visibility visibility = Visibility.of(transaction);
    if (!charges.stream()
        .allMatch(
            one ->
                visibility.caller().actsFor(one.getUser())
                    || visibility.oversees(one.getAccount()))) {
      throw ApiErrors.denied(
          "Only a job's owner, its account's coordinators and operators see its charges.");
    }
    return charges;
  }

  private static JobCharge charge(ResultSet row) throws SQLException {
    double seconds = row.getDouble(10) / 1000;
    return JobCharge.newBuilder()
        .setAttempt(row.getInt(1))
        .setUser(row.getString(2))
        .setAccount(row.getString(3))
        .setQos(row.getString(4))
        .setRanking(Ranking.valueOf("RANKING_" + row.getString(5)))
        .setEquivalents(row.getDouble(6))
        .setUsageFactor(row.getDouble(7))
        .setRefunded(row.getBoolean(8))
        .setUnpriced(row.getBoolean(9))
        .setRunSeconds(seconds)
        .setEquivalentSeconds(row.getDouble(6) * row.getDouble(7) * seconds)
        .build();
  }
}
