package dev.allot.accounting.reports;

import dev.allot.accounting.store.Transactions;
import dev.allot.platform.background.TaskRunner;
import java.time.Duration;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.stereotype.Component;

/**
 * Has the database sum the ledger afresh whenever its sums are not by the programme's months.
 * Charges wait meanwhile.
 */
@Component
@DependsOnDatabaseInitialization
class MonthlySums {
  private final Transactions transactions;

  MonthlySums(Transactions transactions, TaskRunner tasks) {
    this.transactions = transactions;
    tasks.every(
        Duration.ofSeconds(10),
        "Reports are slow, since the ledger is not summed by month",
        this::renew);
  }

  void renew() {
    if (!transactions.read(reading -> new Months(reading.programme().zone()).areSummed(reading))) {
      transactions.change(
          writing -> {
            Months months = new Months(writing.programme().zone());
            return months.areSummed(writing)
                ? 0
                : writing.sql("CALL count_months(?::bigint[])").param(months.bounds).update();
          });
    }
  }
}
