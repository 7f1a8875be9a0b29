package dev.allot.scheduler.store.history;

import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A named reader's place in the {@link ChangeFeed}, which outlasts a restart and a change of
 * leader. One thread uses it.
 */
public final class StoredCursor {
  private final String name;
  private final JdbcClient jdbc;

  /** The stored place is never before this, so a reader with nothing new costs no query. */
  private long known = -1;

  /** The places of all readers are in the table {@code notices}. */
  public StoredCursor(String name, DataSource database) {
    this.name = name;
    this.jdbc = JdbcClient.create(database);
  }

  /**
   * The next changes, up to {@code last}. They come again until {@link #advance} has been called.
   */
  public ChangeFeed.Page next(ChangeFeed feed, long last, ChangeFeed.Filter filter, int most) {
    if (known < last) {
      known =
          jdbc.sql("SELECT last_change FROM notices WHERE channel = ?")
              .param(name)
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
        && jdbc.sql("UPDATE notices SET last_change = ? WHERE channel = ? AND last_change = ?")
                .params(page.cursor(), name, page.after())
                .update()
            == 1;
  }

  /** Notes that the leader has no setting for this reader. */
  public void noteOff() {
    jdbc.sql("UPDATE notices SET off_since = coalesce(off_since, now()) WHERE channel = ?")
        .param(name)
        .update();
  }

  /**
   * A new reader begins with the next change. So does one that was off for over an hour, since that
   * was on purpose. A shorter gap means that one replica lacked the setting, and loses nothing.
   */
  public void noteOn() {
    jdbc.sql(
            """
        INSERT INTO notices SELECT ?, greatest(last_change, (SELECT max(id) FROM job_changes)) FROM retention
        ON CONFLICT (channel) DO UPDATE SET off_since = NULL, last_change =
          CASE WHEN notices.off_since < now() - interval '1 hour' THEN excluded.last_change ELSE notices.last_change END
        """)
        .param(name)
        .update();
  }
}
