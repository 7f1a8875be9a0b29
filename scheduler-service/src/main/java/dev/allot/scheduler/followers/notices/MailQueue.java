package dev.allot.scheduler.followers.notices;

import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The mail that is waiting to be sent, in the database. Messages to the same recipients keep their
 * order.
 */
final class MailQueue {
  /** So many of each owner's are sent before the next owner's turn. */
  private static final int PER_TURN = 10;

  /**
   * One mail.
   *
   * @param change the number of the change that it tells of
   */
  record Letter(long change, String job, String owner, List<String> recipients, MailText notice) {}

  private final JdbcClient jdbc;

  MailQueue(DataSource database) {
    this.jdbc = JdbcClient.create(database);
  }

  void add(Letter letter) {
    jdbc.sql(
            """
            INSERT INTO letters (change, job, owner, recipients, subject, body, due_at)
            SELECT :change, :job, :owner, :to, :subject, :body, greatest(now(), max(due_at))
            FROM letters WHERE owner = :owner AND recipients = :to::text[]
            ON CONFLICT DO NOTHING""")
        .param("change", letter.change())
        .param("job", letter.job())
        .param("owner", letter.owner())
        .param("to", letter.recipients().toArray(String[]::new))
        .param("subject", letter.notice().subject())
        .param("body", letter.notice().body())
        .update();
  }

  /** The oldest few of each owner's that are due, with the owners taking turns. */
  List<Letter> due() {
    return jdbc.sql(
            """
            SELECT * FROM letters JOIN (
              SELECT change, row_number() OVER (PARTITION BY owner ORDER BY change) AS place
              FROM letters WHERE due_at <= now()) ranked USING (change)
            WHERE place <= ? ORDER BY place, change LIMIT 500""")
        .param(PER_TURN)
        .query(
            (row, _) ->
                new Letter(
                    row.getLong("change"),
                    row.getString("job"),
                    row.getString("owner"),
                    List.of((String[]) row.getArray("recipients").getArray()),
                    new MailText(row.getString("subject"), row.getString("body"))))
        .list();
  }

  void remove(Letter letter) {
    jdbc.sql("DELETE FROM letters WHERE change = ?").param(letter.change()).update();
  }

  /**
   * Has a letter, now for only these recipients, wait as long again as it has, and its owner's
   * others to them likewise. Those that have waited for five days are given up.
   *
   * @return the jobs whose mail was given up
   */
  List<String> defer(Letter letter, List<String> unserved) {
    String[] to = unserved.toArray(String[]::new);
    jdbc.sql("UPDATE letters SET recipients = ? WHERE change = ?")
        .params(to, letter.change())
        .update();
    jdbc.sql(
            """
            UPDATE letters SET due_at = now() + (
              SELECT least(interval '1 hour', greatest(interval '2 seconds', now() - written_at))
              FROM letters WHERE change = ?)
            WHERE owner = ? AND recipients = ?::text[]""")
        .params(letter.change(), letter.owner(), to)
        .update();
    return jdbc.sql(
            """
            WITH old AS (
              DELETE FROM letters
              WHERE owner = ? AND recipients = ?::text[] AND written_at < now() - interval '5 days' RETURNING job)
            SELECT job FROM old""")
        .params(letter.owner(), to)
        .query((row, _) -> row.getString(1))
        .list();
  }

  long count() {
    return jdbc.sql("SELECT count(*) FROM letters").query(Long.class).single();
  }
}
