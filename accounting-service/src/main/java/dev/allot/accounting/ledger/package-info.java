/**
 * The ledger of charges and refunds, and the sums that are kept from it. Each charge counts once.
 */
@NullMarked
package dev.allot.accounting.ledger;

import org.jspecify.annotations.NullMarked;
