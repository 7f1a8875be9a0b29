package dev.allot.accounting.usage;

import java.math.BigInteger;
import java.util.List;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Sums the ledger. */
interface UsageRepository extends Repository<LedgerRow, LedgerRow.Key> {
  /** The milliseconds of an entry that lie within the period; exact, so that nothing overflows. */
  String MILLIS =
      "cast(e.sign * (least(e.toMillis, :until) - greatest(e.fromMillis, :since)) as BigInteger)";

  /** One user's usage of one account. Amounts are multiplied by milliseconds. */
  record Sum(
      String user,
      String account,
      long jobs,
      BigInteger run,
      BigInteger cpu,
      BigInteger memoryMib,
      BigInteger gpu) {}

  /** An empty user or account matches all. */
  @Query(
      "select e.userName, e.account, count(distinct e.job), sum("
          + MILLIS
          + "), sum(e.cpus * "
          + MILLIS
          + "), sum(e.memoryMib * "
          + MILLIS
          + "), sum(e.gpus * "
          + MILLIS
          + """
          ) from LedgerRow e
          where e.toMillis >= :since and e.fromMillis < :until
            and (:user = '' or e.userName = :user) and (:account = '' or e.account = :account)
          group by e.userName, e.account
          """)
  List<Sum> sum(String user, String account, long since, long until);
}
