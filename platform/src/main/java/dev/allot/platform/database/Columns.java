package dev.allot.platform.database;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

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

  public Columns<R> texts(Function<R, String> column) {
    arrays.add(rows.stream().map(column).toArray(String[]::new));
    return this;
  }

  public Columns<R> bytes(Function<R, byte[]> column) {
    arrays.add(rows.stream().map(column).toArray(byte[][]::new));
    return this;
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  public List<Object> arrays() {
    return List.copyOf(arrays);
  }
}
