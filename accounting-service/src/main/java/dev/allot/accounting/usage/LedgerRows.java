package dev.allot.accounting.usage;

import java.util.List;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Reads one job's charges. */
interface LedgerRows extends Repository<LedgerRow, LedgerRow.Key> {
  /** The intervals of an attempt that had one rate. */
  record Stretch(
      int attempt,
      String user,
      String account,
      String qos,
      String ranking,
      double equivalents,
      double usageFactor,
      boolean refunded,
      long millis) {}

  @Query(
      """
      select e.attempt, e.userName, e.account, e.qos, e.ranking, e.equivalents, e.usageFactor,
        e.refunded, sum(e.sign * (e.toMillis - e.fromMillis))
      from LedgerRow e where e.job = :job
      group by e.attempt, e.userName, e.account, e.qos, e.ranking, e.equivalents, e.usageFactor, e.refunded
      order by e.attempt, min(e.intervalNumber)
      """)
  List<Stretch> ofJob(long job);
}
