package dev.allot.scheduler.auth.audit;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.AuditRecord;
import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Identity;
import dev.allot.api.v1.Role;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.annotations.Immutable;

/** One call in the audit log, as it is read back. */
@Entity
@Immutable
@Table(name = "audit")
class AuditRow {
  @Id long id;
  long millis;
  String actor = "";
  String role = "";
  String portal = "";
  String credentialKind = "";
  String credentialId = "";
  String action = "";
  String target = "";
  String detail = "";
  String outcome = "";

  AuditRecord message() {
    return AuditRecord.newBuilder()
        .setId(id)
        .setTime(Timestamps.fromMillis(millis))
        .setCaller(
            Identity.newBuilder()
                .setName(actor)
                .setRole(Role.valueOf(role))
                .setPortal(portal)
                .setCredentialKind(CredentialKind.valueOf(credentialKind))
                .setCredentialId(credentialId))
        .setAction(action)
        .setTarget(target)
        .setDetail(detail)
        .setOutcome(outcome)
        .build();
  }
}
