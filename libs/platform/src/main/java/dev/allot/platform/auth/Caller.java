package dev.allot.platform.auth;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Identity;
import dev.allot.api.v1.Role;
import io.grpc.Context;
import java.time.Instant;

/**
 * The user, agent or service that a valid token identifies.
 *
 * @param name a Unix user name or, for an agent, its node's name
 */
public record Caller(String name, Role role, Instant expires, Credential credential) {
  public static final Context.Key<Caller> KEY = Context.key("allot-caller");

  /** One whose token comes straight from the signing key. */
  public Caller(String name, Role role, Instant expires) {
    this(
        name,
        role,
        expires,
        new Credential(CredentialKind.CREDENTIAL_KIND_EMERGENCY, "", System.currentTimeMillis()));
  }

  /** The caller of the gRPC method that runs on this thread. */
  public static Caller current() {
    return requireNonNull(KEY.get(), "not within an authenticated call");
  }

  /** The name of that caller, or the empty one for a service's own work. */
  public static String currentName() {
    Caller caller = KEY.get();
    return caller == null ? "" : caller.name();
  }

  public boolean isAdministrator() {
    return role == Role.ROLE_ADMINISTRATOR;
  }

  /** An administrator is one too. */
  public boolean isOperator() {
    return role == Role.ROLE_OPERATOR || isAdministrator();
  }

  /** Whether the caller may read every job's reasons, and all usage and awards. */
  public boolean readsAll() {
    return role == Role.ROLE_STAFF || isOperator();
  }

  /** Whether the name is a user's or a portal's, and not a node's or a service's. */
  public boolean isClient() {
    return has(Role.ROLE_USER) || role == Role.ROLE_PORTAL;
  }

  /** A portal that acts for a coordinator has only a plain user's rights. */
  public boolean mayCoordinate() {
    return credential.portal().isEmpty();
  }

  /** Whether the caller is this user or an administrator. */
  public boolean actsFor(String user) {
    return isAdministrator() || name.equals(user);
  }

  public Identity identity() {
    return Identity.newBuilder()
        .setName(name)
        .setRole(role)
        .setCredentialKind(credential.kind())
        .setCredentialId(credential.id())
        .setPortal(credential.portal())
        .build();
  }

  boolean has(Role needed) {
    return switch (needed) {
      case ROLE_USER -> role == Role.ROLE_USER || readsAll();
      case ROLE_OPERATOR -> isOperator();
      default -> role == needed;
    };
  }
}
