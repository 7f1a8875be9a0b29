/**
 * Transactions, and what each of them needs: the settings, the account tree and the audit trail.
 */
@NullMarked
package dev.allot.accounting.store;

import org.jspecify.annotations.NullMarked;
