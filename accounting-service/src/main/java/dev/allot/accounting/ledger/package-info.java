/** Takes in charges, each exactly once. */
@NullMarked
package dev.allot.accounting.ledger;

import org.jspecify.annotations.NullMarked;
