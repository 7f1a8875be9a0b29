package dev.allot.scheduler.store.history;

import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A reader's place in the {@link ChangeFeed}, which outlasts a restart and a change of leader. One
 * thread uses it.
 */
public final class StoredCursor {
  private final String table;
  private final String row;
  private final JdbcClient jdbc;

  /** The stored place is never before this, so a reader with nothing new costs no query. */
  private long known = -1;

  /**
   * Its place is the column {@code last_change} of a table, in the row that meets an SQL condition.
   */
  public StoredCursor(String table, String row, DataSource database) {
    this.table = table;
    this.row = row;
    this.jdbc = JdbcClient.create(database);
  }

  /**
   * The next changes, up to {@code last}. They come again until {@link #advance} has been called.
   */
  public ChangeFeed.Page next(ChangeFeed feed, long last, ChangeFeed.Filter filter, int most) {
    if (known < last) {
      known =
          jdbc.sql("SELECT last_change FROM %s WHERE %s".formatted(table, row))
              .query(Long.class)
              .single();
    }
    return feed.read(known, last, filter, most);
  }

  /**
   * Moves past a page, within the caller's transaction if there is one. Returns false if another
   * leader has already moved it.
   */
  public boolean advance(ChangeFeed.Page page) {
    return page.cursor() > page.after()
        && jdbc.sql(
                    "UPDATE %s SET last_change = ? WHERE %s AND last_change = ?"
                        .formatted(table, row))
                .params(page.cursor(), page.after())
                .update()
            == 1;
  }
}
