/** Fair share: targets from awards, usage as it accrues, and Fair Tree's ranks. */
@NullMarked
package dev.allot.engine.shares;

import org.jspecify.annotations.NullMarked;
