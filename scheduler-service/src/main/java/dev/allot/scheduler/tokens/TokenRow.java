package dev.allot.scheduler.tokens;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.UUID;

/** The record of a token. The token itself is not kept. */
@Entity
@Table(name = "tokens")
class TokenRow {
  @Id UUID id = UUID.randomUUID();
  String subject = "";
  String role = "";
  String createdBy = "";
  Instant createdAt = Instant.EPOCH;
  Instant expiresAt = Instant.EPOCH;
}
