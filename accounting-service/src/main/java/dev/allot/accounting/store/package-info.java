/** What every change shares: the lock, the programme's rules, the time and the audit trail. */
@NullMarked
package dev.allot.accounting.store;

import org.jspecify.annotations.NullMarked;
