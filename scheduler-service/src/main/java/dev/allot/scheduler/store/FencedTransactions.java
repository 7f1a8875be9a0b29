package dev.allot.scheduler.store;

import dev.allot.platform.lease.JdbcLeaseStore;
import dev.allot.scheduler.commit.Store;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs the transactions that delete history, one at a time and only while this leader's epoch is
 * the latest. Each ends with an explicit commit, so a statement whose answer was lost cannot take
 * effect later without being noticed.
 */
public final class FencedTransactions {
  public final JdbcClient jdbc;
  private final TransactionTemplate transactions;

  public FencedTransactions(DataSource database) {
    jdbc = JdbcClient.create(database);
    transactions = new TransactionTemplate(new JdbcTransactionManager(database));
  }

  public <T> T run(long epoch, Function<TransactionStatus, T> work) {
    return transactions.execute(
        transaction -> {
          if (!JdbcLeaseStore.fence(jdbc, epoch)) {
            throw new Store.DeposedException(epoch);
          }
          jdbc.sql("SELECT last_change FROM retention FOR UPDATE").query(Long.class).single();
          return work.apply(transaction);
        });
  }
}
