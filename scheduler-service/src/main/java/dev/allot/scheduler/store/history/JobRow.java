package dev.allot.scheduler.store.history;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** A job as one row, with its full record and the columns by which it can be searched. */
@Entity
@Immutable
@Table(name = "jobs")
class JobRow {
  @Id long id;
  String owner = "";
  String account = "";
  String[] partitions = {};
  String qos = "";
  String reservation = "";
  String name = "";
  String state = "";
  long submitMillis;
  @Nullable Long endMillis;
  @Nullable Long arrayId;
  @Nullable Integer arrayIndex;
  byte[] record = {};
}
