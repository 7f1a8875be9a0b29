package dev.allot.platform.database;

import static java.util.Objects.requireNonNull;

import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/**
 * A connection through a pooler such as PgBouncer, which may give each transaction another session.
 * What belongs to a session is kept here, and is set anew for each transaction. A lone statement
 * gets a transaction for that.
 */
final class PooledConnection extends AbstractInvocationHandler {
  private final BaseConnection target;
  private @Nullable String schema;
  private int isolation = Connection.TRANSACTION_READ_COMMITTED;

  private PooledConnection(BaseConnection target) {
    this.target = target;
  }

  static Connection around(Connection connection) throws SQLException {
    BaseConnection target = connection.unwrap(BaseConnection.class);
    target.setPrepareThreshold(0);
    return Reflection.newProxy(Connection.class, new PooledConnection(target));
  }

  /** A frozen replica must not hold its locks for ever, and a commit must mean "on disk". */
  static String guards(boolean forTransaction) {
    return """
        SELECT set_config('idle_in_transaction_session_timeout', '20s', %1$b),
          CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', %1$b) END
        """
        .formatted(forTransaction);
  }

  @Override
  protected @Nullable Object handleInvocation(
      Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
    switch (method.getName()) {
      case "setSchema" -> schema = (String) arguments[0];
      case "setTransactionIsolation" -> isolation = (Integer) requireNonNull(arguments[0]);
      case "getSchema" -> {
        return schema;
      }
      case "getTransactionIsolation" -> {
        return isolation;
      }
      case "setSavepoint" -> {
        begin();
        return call(target, method, arguments);
      }
      default -> {
        Object result = call(target, method, arguments);
        return result instanceof Statement statement
            ? Reflection.newProxy(method.getReturnType(), new Executions(statement))
            : result;
      }
    }
    return null;
  }

  private void begin() throws SQLException {
    if (target.getTransactionState() != TransactionState.IDLE) {
      return;
    }
    String level =
        switch (isolation) {
          case Connection.TRANSACTION_REPEATABLE_READ -> "REPEATABLE READ";
          case Connection.TRANSACTION_SERIALIZABLE -> "SERIALIZABLE";
          default -> "READ COMMITTED";
        };
    try (Statement statement = target.createStatement()) {
      statement.execute(
          "SET TRANSACTION ISOLATION LEVEL %s; SET LOCAL search_path = %s; %s"
              .formatted(
                  level,
                  schema == null ? "DEFAULT" : target.escapeIdentifier(schema),
                  guards(true)));
    }
  }

  private static @Nullable Object call(Object on, Method method, @Nullable Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(on, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private final class Executions extends AbstractInvocationHandler {
    private final Statement statement;

    Executions(Statement statement) {
      this.statement = statement;
    }

    @Override
    protected @Nullable Object handleInvocation(
        Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
      if (!method.getName().startsWith("execute")) {
        return call(statement, method, arguments);
      }
      boolean alone = target.getAutoCommit();
      target.setAutoCommit(false);
      try {
        begin();
        return call(statement, method, arguments);
      } catch (SQLException e) {
        if (alone && !target.isClosed()) {
          target.rollback();
        }
        throw e;
      } finally {
        // This commits a lone statement.
        if (!target.isClosed()) {
          target.setAutoCommit(alone);
        }
      }
    }
  }
}
