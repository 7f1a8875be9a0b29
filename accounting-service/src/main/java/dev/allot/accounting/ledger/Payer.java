package dev.allot.accounting.ledger;

import dev.allot.engine.model.accounts.Ranking;
import dev.allot.platform.database.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.function.Function;

/** The account and user that usage is charged to, and whether it is CPU or GPU usage. */
public record Payer(String account, String user, Ranking ranking) {
  /** Reads the first three columns. */
  public static Payer of(ResultSet row) throws SQLException {
    return new Payer(row.getString(1), row.getString(2), Ranking.valueOf(row.getString(3)));
  }

  /** Begins a statement's columns with those of each row's payer. */
  static <R> Columns<R> columns(Collection<R> rows, Function<R, Payer> payer) {
    return Columns.of(rows)
        .texts(row -> payer.apply(row).account())
        .texts(row -> payer.apply(row).user())
        .texts(row -> payer.apply(row).ranking().name());
  }
}
