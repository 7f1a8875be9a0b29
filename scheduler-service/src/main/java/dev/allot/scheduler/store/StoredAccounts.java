package dev.allot.scheduler.store;

import dev.allot.api.internal.v1.AccountTree;
import dev.allot.platform.database.StoredMessages;
import dev.allot.platform.lease.JdbcLeaseStore;
import dev.allot.scheduler.commit.Store;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The stored copy of the tree of accounts. A new leader admits and ranks jobs by it until it has
 * read the tree from the accounting service.
 */
@Component
public class StoredAccounts {
  private final JdbcClient jdbc;
  private final TransactionTemplate transactions;

  StoredAccounts(DataSource database) {
    this.jdbc = JdbcClient.create(database);
    this.transactions = new TransactionTemplate(new JdbcTransactionManager(database));
  }

  public Optional<AccountTree> read() {
    return jdbc.sql("SELECT record FROM accounts")
        .query((row, _) -> StoredMessages.parse(AccountTree.parser(), row.getBytes(1)))
        .optional();
  }

  /** Throws unless the epoch is the latest, and the tree no older than the copy. */
  public void write(long epoch, AccountTree tree) {
    byte[] record = tree.toByteArray();
    transactions.executeWithoutResult(
        _ -> {
          int written =
              jdbc.sql(
                      """
                      INSERT INTO accounts (version, record) VALUES (?, ?)
                      ON CONFLICT (sole) DO UPDATE SET version = excluded.version, record = excluded.record
                      WHERE accounts.version <= excluded.version
                      """)
                  .params(tree.getVersion(), record)
                  .update();

          if (!JdbcLeaseStore.fence(jdbc, epoch)) {
            throw new Store.DeposedException(epoch);
          }
          if (written == 0) {
            throw new IllegalStateException(
                "Accounting has an older tree than it gave before. If its database was restored on purpose, empty the table scheduler.accounts.");
          }
        });
  }
}
