/** Reports on a period: usage, the cluster's time, waits, awards and waste. */
@NullMarked
package dev.allot.accounting.reports;

import org.jspecify.annotations.NullMarked;
