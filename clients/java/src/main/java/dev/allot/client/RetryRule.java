package dev.allot.client;

import java.time.Duration;

/** For how long each kind of call is tried again during an outage. */
enum RetryRule {
  /** Longer than a failover takes, but within the ten seconds that workflow tools give a query. */
  BRIEF(8),
  /** As long as {@link #BRIEF}, but a call that may have arrived is not sent again. */
  AT_MOST_ONCE(8),
  /** Long enough for a restart. The request id makes a repeated submission harmless. */
  SUBMISSION(60),
  /** For calls that last as long as a job does. The limit applies to each outage separately. */
  FOLLOWING(600);

  final Duration limit;

  RetryRule(int seconds) {
    limit = Duration.ofSeconds(seconds);
  }
}
