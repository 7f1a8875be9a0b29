package dev.allot.platform.lease;

/** Hears when this replica starts and stops leading. The calls alternate, and must not block. */
public interface TermListener {
  void termBegan(long epoch);

  void termEnded();
}
