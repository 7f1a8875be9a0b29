package dev.allot.platform.auth;

import java.util.Optional;
import java.util.function.Supplier;

/** A kind of token that only one service can check. */
@FunctionalInterface
public interface Bearers {
  /**
   * Who brought a token.
   *
   * @param onwardToken what stands for the caller in the other services
   */
  record Bearer(Caller caller, Supplier<String> onwardToken) {}

  /** Empty if the token is of another kind. Throws a status if it is of this kind and not good. */
  Optional<Bearer> recognize(String token);
}
