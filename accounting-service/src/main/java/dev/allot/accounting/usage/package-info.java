/** Reports from the ledger. */
@NullMarked
package dev.allot.accounting.usage;

import org.jspecify.annotations.NullMarked;
