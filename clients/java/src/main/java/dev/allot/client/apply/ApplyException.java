package dev.allot.client.apply;

import dev.allot.client.ClientException;

/**
 * A well-formed document could not be applied. The message says which, and how far the plan got.
 */
public final class ApplyException extends ClientException {
  private final ClientException reason;

  ApplyException(String message, ClientException reason) {
    super(message);
    this.reason = reason;
  }

  /** Why the document was refused, without its place in a file. */
  public ClientException reason() {
    return reason;
  }

  @Override
  public boolean isOutage() {
    return reason.isOutage();
  }
}
