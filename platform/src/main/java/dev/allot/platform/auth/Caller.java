package dev.allot.platform.auth;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.Role;
import io.grpc.Context;
import java.time.Instant;

/**
 * Whom a valid token stands for.
 *
 * @param name a Unix user name or, for an agent, its node's name
 * @param isJob whether the token is a job's, which may end at any moment
 */
public record Caller(String name, Role role, Instant expires, boolean isJob) {
  static final Context.Key<Caller> KEY = Context.key("allot-caller");

  public Caller(String name, Role role, Instant expires) {
    this(name, role, expires, false);
  }

  /** The caller of the gRPC method that runs on this thread. */
  public static Caller current() {
    return requireNonNull(KEY.get(), "not within an authenticated call");
  }

  public boolean isAdministrator() {
    return role == Role.ROLE_ADMINISTRATOR;
  }

  /** Whether the caller is this user or an administrator. */
  public boolean actsFor(String user) {
    return isAdministrator() || name.equals(user);
  }

  boolean has(Role needed) {
    return role == needed || (needed == Role.ROLE_USER && isAdministrator());
  }
}
