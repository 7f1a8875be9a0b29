/** Fair share: targets from awards, usage as it accrues, and Fair Tree's ranks. */
@NullMarked
package dev.allot.engine.priority.fairshare;

import org.jspecify.annotations.NullMarked;
