package dev.allot.scheduler.commit;

import dev.allot.engine.events.Event;

/**
 * Makes the writer wait between two passes, for longer the more the last one cost. Events that
 * arrive meanwhile share the next pass, so a long queue does not make each event more expensive. On
 * a small cluster there is no wait.
 */
final class PassPacer {
  /** About what a core does in a millisecond. */
  private static final long WORK_PER_MILLI = 10_000;

  /** After a pass that started nothing, new jobs alone earn the next so much later. */
  private static final int FRUITLESS = 10;

  private static final long LONGEST_MILLIS = 1000;

  private long passMillis;
  private long work;
  private boolean promising = true;

  /** Notes what a batch brings. A change of policy takes effect before it is answered. */
  void hear(Command command) {
    if (command instanceof Command.Apply apply) {
      promising = true;
      work = apply.event() instanceof Event.SetPolicy ? 0 : work;
    }
  }

  boolean allows(long nowMillis) {
    return nowMillis >= nextMillis() || nowMillis < passMillis;
  }

  long nextMillis() {
    return passMillis
        + Math.min(LONGEST_MILLIS, work * (promising ? 2 : FRUITLESS) / WORK_PER_MILLI);
  }

  void passed(long itsWork, boolean fruitful, long nowMillis) {
    passMillis = nowMillis;
    work = itsWork;
    promising = fruitful;
  }
}
