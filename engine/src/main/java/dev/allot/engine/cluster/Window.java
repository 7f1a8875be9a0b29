package dev.allot.engine.cluster;

/**
 * A period of time, which includes its beginning but not its end.
 *
 * @param fromMillis {@link #NOW} for what holds resources at present, even past its planned end
 */
public record Window(long fromMillis, long toMillis) {
  public static final long NOW = Long.MIN_VALUE;

  public static Window until(long toMillis) {
    return new Window(NOW, toMillis);
  }

  public boolean beginsNow() {
    return fromMillis == NOW;
  }
}
