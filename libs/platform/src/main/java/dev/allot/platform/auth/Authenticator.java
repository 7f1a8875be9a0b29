package dev.allot.platform.auth;

import io.grpc.Status;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for one service, who is calling and whether their token is still good. A refusal is
 * thrown.
 */
public interface Authenticator {
  /**
   * Whom a token stands for.
   *
   * @param user for whom a portal says that it acts, if the call says so
   */
  Caller identify(String token, @Nullable String user);

  /** Refuses a caller who was shut out. Asked at each call and, of open streams, each second. */
  void confirm(Caller caller);

  /** What stands for the caller in the other services. */
  default String onwardToken(Caller caller) {
    throw new IllegalStateException("Only the scheduler forwards calls");
  }

  /** Hears that a known caller was turned away from a method. */
  default void refused(Caller caller, String method, Status refusal) {}
}
