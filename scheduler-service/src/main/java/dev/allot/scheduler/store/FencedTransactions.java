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
 * Transactions that remove history. They run one at a time, and only under the latest epoch. None
 * is a single statement, so one whose answer is lost cannot take effect later, unseen.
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
