package dev.allot.simulation;

/** A safeguard that is taken out on purpose, to show that the simulation would notice. */
enum Bug {
  NONE,

  /** A commit is stored whatever its epoch. */
  NO_EPOCH_CHECK,

  /** A commit returns at once, and is written a moment later. */
  ANSWER_BEFORE_COMMIT,

  /** The ledger adds a charge as often as it is sent. */
  NO_DEDUPLICATION
}
