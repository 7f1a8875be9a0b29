package dev.allot.engine.priority.fairshare;

/** Where an association's shares come from. */
public enum ShareSource {
  SET,
  PARENT,
  /** Its own awards, or those below it. */
  AWARD,
  RAPID_ACCESS,
  /** It is award-only, and has none in force. */
  LAPSED
}
