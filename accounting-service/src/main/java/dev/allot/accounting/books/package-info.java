/** What every change shares: the lock, the programme's rules, the time and the audit trail. */
@NullMarked
package dev.allot.accounting.books;

import org.jspecify.annotations.NullMarked;
