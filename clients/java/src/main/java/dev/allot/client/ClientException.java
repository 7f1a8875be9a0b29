package dev.allot.client;

import static java.util.Objects.requireNonNull;

/**
 * A call failed, and the message names the cause and the fix. This class itself is thrown for a
 * fault in how the client is set up, such as a wrong address or an untrusted certificate.
 */
public class ClientException extends RuntimeException {
  public ClientException(String message) {
    super(message);
  }

  /** Whether the cluster was unreachable or too busy, so that the same call may work later. */
  public boolean isOutage() {
    return false;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
