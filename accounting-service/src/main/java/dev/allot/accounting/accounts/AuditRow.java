package dev.allot.accounting.accounts;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.AuditEntry;
import dev.allot.api.v1.Identity;
import dev.allot.platform.database.StoredMessages;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.annotations.Immutable;

/** A line of the audit trail. */
@Entity
@Immutable
@Table(name = "audit")
class AuditRow {
  @Id long id;
  long millis;
  String actor = "";
  String action = "";
  String account = "";
  String subject = "";
  String detail = "";
  String reason = "";
  byte[] caller = {};

  AuditEntry message() {
    return AuditEntry.newBuilder()
        .setId(id)
        .setTime(Timestamps.fromMillis(millis))
        .setActor(actor)
        .setAction(action)
        .setAccount(account)
        .setSubject(subject)
        .setDetail(detail)
        .setReason(reason)
        .setCaller(StoredMessages.parse(Identity.parser(), caller))
        .build();
  }
}
