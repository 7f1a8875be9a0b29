package dev.allot.accounting.ledger;

import dev.allot.api.v1.Quantities;
import dev.allot.engine.accounts.Ranking;

/**
 * What one run held for one interval. Job, attempt and interval identify it.
 *
 * @param sign 1 for a charge, and -1 for time given back
 */
public record LedgerEntry(
    long job,
    int attempt,
    int interval,
    String user,
    String account,
    String partition,
    Quantities held,
    long fromMillis,
    long toMillis,
    int sign,
    String qos,
    Ranking ranking,
    double equivalents,
    double usageFactor) {}
