package dev.allot.accounting.reports;

import dev.allot.accounting.store.Transactions;
import dev.allot.platform.background.TaskRunner;
import java.sql.Connection;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Has the database sum the ledger afresh whenever its sums are not by the programme's months.
 * Charges wait meanwhile.
 */
@Component
@DependsOnDatabaseInitialization
public class MonthlySums {
  private final Transactions transactions;

  private final DataSource database;

  MonthlySums(Transactions transactions, DataSource database, TaskRunner tasks) {
    this.database = database;
    this.transactions = transactions;
    tasks.every(
        Duration.ofSeconds(10),
        "Reports are slow, since the ledger is not summed by month",
        this::renew);
  }

  public void renew() {
    if (!transactions.read(reading -> new Months(reading.programme().zone()).areSummed(reading))) {
      transactions.change(
          writing -> {
            Months months = new Months(writing.programme().zone());
            waitLonger();
            return months.areSummed(writing)
                ? 0
                : writing.sql("CALL count_months(?::bigint[])").param(months.bounds).update();
          });
    }
  }

  /**
   * Many years' ledger takes longer than the pool's usual timeout, which it puts back afterwards.
   */
  private void waitLonger() {
    Boolean _ =
        new JdbcTemplate(database)
            .execute(
                (Connection connection) -> {
                  connection.setNetworkTimeout(Runnable::run, (int) Duration.ofHours(1).toMillis());
                  return true;
                });
  }
}
