package dev.allot.accounting.accounts;

import java.util.Collection;
import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Reads the audit trail. */
interface AuditRows extends Repository<AuditRow, Long> {
  /** An empty actor matches all. */
  @Query(
      """
      select e from AuditRow e
      where e.id < :before and e.millis >= :since and (:actor = '' or e.actor = :actor)
        and (:anyAccount = true or e.account in :accounts)
      order by e.id desc
      """)
  List<AuditRow> latest(
      long before,
      long since,
      String actor,
      boolean anyAccount,
      Collection<String> accounts,
      Limit limit);
}
