package dev.allot.platform.database;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Turns rows into one array per column, as the parameters of PostgreSQL's {@code unnest}. */
public final class Columns<R> {
  private final Collection<R> rows;
  private final List<Object> arrays = new ArrayList<>();

  private Columns(Collection<R> rows) {
    this.rows = rows;
  }

  public static <R> Columns<R> of(Collection<R> rows) {
    return new Columns<>(rows);
  }

  public Columns<R> longs(ToLongFunction<R> column) {
    arrays.add(rows.stream().mapToLong(column).toArray());
    return this;
  }

  public Columns<R> doubles(ToDoubleFunction<R> column) {
    arrays.add(rows.stream().mapToDouble(column).toArray());
    return this;
  }

  public Columns<R> flags(Predicate<R> column) {
    arrays.add(rows.stream().map(column::test).toArray(Boolean[]::new));
    return this;
  }

  public Columns<R> texts(Function<R, String> column) {
    arrays.add(rows.stream().map(column).toArray(String[]::new));
    return this;
  }

  public Columns<R> bytes(Function<R, byte[]> column) {
    arrays.add(rows.stream().map(column).toArray(byte[][]::new));
    return this;
  }

  /** Runs a statement that takes these columns, unless there are no rows. */
  public void write(JdbcClient jdbc, String sql) {
    if (!rows.isEmpty()) {
      jdbc.sql(sql).params(arrays).update();
    }
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  public List<Object> arrays() {
    return List.copyOf(arrays);
  }
}
