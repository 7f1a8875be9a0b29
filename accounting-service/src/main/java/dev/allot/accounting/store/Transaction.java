package dev.allot.accounting.store;

import dev.allot.mapping.accounts.Dates;
import java.time.LocalDate;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * An open transaction, with the settings and the time at its start and the audit entries so far.
 */
public record Transaction(
    JdbcClient jdbc, ProgrammeState programme, long nowMillis, List<Entry> entries) {
  /** One line of the audit trail. */
  record Entry(String action, String account, String subject, String detail, String reason) {}

  public JdbcClient.StatementSpec sql(String statement) {
    return jdbc.sql(statement);
  }

  public LocalDate today() {
    return programme.dayOf(nowMillis);
  }

  /** Reads a request's date, which is today when empty. */
  public LocalDate dateOrToday(String field, String text) {
    return text.isEmpty() ? today() : Dates.read(field, text);
  }

  /** Adds a line to the audit trail, which is stored with the change or not at all. */
  public void audit(String action, String account, String subject, String detail, String reason) {
    entries.add(new Entry(action, account, subject, detail, reason));
  }

  /** How many lines the audit trail has gained. */
  public int changes() {
    return entries.size();
  }
}
