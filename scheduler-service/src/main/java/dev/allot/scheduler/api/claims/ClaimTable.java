package dev.allot.scheduler.api.claims;

import dev.allot.api.v1.Claim;
import dev.allot.platform.database.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The stored claims. */
@Component
class ClaimTable {
  private final JdbcClient jdbc;

  ClaimTable(DataSource database) {
    jdbc = JdbcClient.create(database);
  }

  List<Claim> all() {
    return jdbc.sql("SELECT * FROM claims ORDER BY kind, name").query(ClaimTable::claim).list();
  }

  List<Claim> named(Collection<String> names) {
    return jdbc.sql("SELECT * FROM claims WHERE name = ANY (?::text[])")
        .params(Columns.of(names).texts(name -> name).arrays())
        .query(ClaimTable::claim)
        .list();
  }

  /** False if the setting is claimed for another source. */
  boolean set(Claim claim) {
    return jdbc.sql(
                """
            INSERT INTO claims VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (kind, name) DO UPDATE SET holder = excluded.holder, members = excluded.members
            WHERE claims.source = excluded.source
            """)
            .params(
                claim.getKind(),
                claim.getName(),
                claim.getHolder(),
                claim.getSource(),
                claim.getMembers())
            .update()
        == 1;
  }

  boolean remove(String kind, String name) {
    return jdbc.sql("DELETE FROM claims WHERE kind = ? AND name = ?").params(kind, name).update()
        == 1;
  }

  private static Claim claim(ResultSet row, int number) throws SQLException {
    return Claim.newBuilder()
        .setKind(row.getString("kind"))
        .setName(row.getString("name"))
        .setHolder(row.getString("holder"))
        .setSource(row.getString("source"))
        .setMembers(row.getBoolean("members"))
        .build();
  }
}
