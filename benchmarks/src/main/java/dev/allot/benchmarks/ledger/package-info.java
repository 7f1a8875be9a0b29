/** Measures the ledger under a synthetic load, on a real database. */
@NullMarked
package dev.allot.benchmarks.ledger;

import org.jspecify.annotations.NullMarked;
