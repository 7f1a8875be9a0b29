package dev.allot.accounting.store;

import dev.allot.api.v1.Programme;
import dev.allot.engine.model.accounts.Decay;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.database.Columns;
import dev.allot.platform.database.StoredMessages;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Opens transactions. Each one that writes first locks the row of {@code programme}, so writes from
 * all replicas happen one at a time.
 */
@Component
public class Transactions {
  private static final String QUERY_CANCELLED = "57014";

  private final JdbcClient jdbc;
  private final InstantSource clock;
  private final TransactionTemplate writing;
  private final TransactionTemplate reading;

  public Transactions(DataSource database, InstantSource clock) {
    this.jdbc = JdbcClient.create(database);
    this.clock = clock;
    JdbcTransactionManager transactions = new JdbcTransactionManager(database);
    writing = new TransactionTemplate(transactions);
    reading = new TransactionTemplate(transactions);
    reading.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
    reading.setReadOnly(true);
  }

  /** Runs reads that all see the same snapshot of the database. */
  public <A> A read(Function<Transaction, A> work) {
    return reading.execute(_ -> work.apply(open("")));
  }

  /** Whether a query was stopped at its timeout. */
  public static boolean ranTooLong(DataAccessException failure) {
    return failure.getMostSpecificCause() instanceof SQLException cause
        && QUERY_CANCELLED.equals(cause.getSQLState());
  }

  /**
   * Makes a change in the current caller's name, and commits it together with its audit entries.
   */
  public <A> A change(Function<Transaction, A> work) {
    return change(false, work);
  }

  /** Makes a change. A dry run does all the work and is then rolled back. */
  public <A> A change(boolean dryRun, Function<Transaction, A> work) {
    return writing.execute(
        status -> {
          Transaction transaction = open(" FOR UPDATE");
          A answer = work.apply(transaction);
          if (dryRun) {
            status.setRollbackOnly();
          } else if (transaction.changes() > 0) {
            record(transaction);
          }
          return answer;
        });
  }

  private Transaction open(String lock) {
    Map.Entry<Long, Programme> row =
        jdbc.sql("SELECT version, record FROM programme" + lock)
            .query(
                (found, _) ->
                    Map.entry(
                        found.getLong(1),
                        StoredMessages.parse(Programme.parser(), found.getBytes(2))))
            .single();
    Map<Long, Decay> halfLives = new HashMap<>();
    jdbc.sql("SELECT from_millis, millis FROM half_lives")
        .query(
            (ResultSet found) -> {
              halfLives.put(found.getLong(1), new Decay(found.getLong(2)));
            });
    return new Transaction(
        jdbc,
        new ProgrammeState(row.getKey(), row.getValue(), new DecayHistory(halfLives)),
        clock.millis(),
        new ArrayList<>());
  }

  private void record(Transaction transaction) {
    Caller caller = Caller.current();
    jdbc.sql("UPDATE programme SET version = version + 1").update();
    jdbc.sql(
            """
            INSERT INTO audit (millis, actor, caller, action, account, subject, detail, reason)
            SELECT ?, ?, ?, * FROM unnest(?::text[], ?::text[], ?::text[], ?::text[], ?::text[])
            """)
        .params(transaction.nowMillis(), caller.name(), caller.identity().toByteArray())
        .params(
            Columns.of(transaction.entries())
                .texts(Transaction.Entry::action)
                .texts(Transaction.Entry::account)
                .texts(Transaction.Entry::subject)
                .texts(Transaction.Entry::detail)
                .texts(Transaction.Entry::reason)
                .arrays())
        .update();
  }
}
