package dev.allot.accounting.usage;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import org.hibernate.annotations.Immutable;

/** A ledger entry as reports read it. */
@Entity
@Immutable
@Table(name = "ledger")
@IdClass(LedgerRow.Key.class)
class LedgerRow {
  record Key(long job, int attempt, int intervalNumber) {}

  @Id long job;
  @Id int attempt;
  @Id int intervalNumber;
  String userName = "";
  String account = "";
  String qos = "";
  String ranking = "";
  double equivalents;
  double usageFactor;
  boolean refunded;
  long fromMillis;
  long toMillis;
  int sign;
}
