package dev.allot.platform.errors;

/** A setting keeps a service from starting. It is reported in words, without a stack trace. */
public final class SettingException extends RuntimeException {
  private final String fix;

  public SettingException(String cause, String fix) {
    super(cause);
    this.fix = fix;
  }

  public String fix() {
    return fix;
  }
}
