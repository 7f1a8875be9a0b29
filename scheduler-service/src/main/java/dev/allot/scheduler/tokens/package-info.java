/** Issues tokens, and keeps a record of them. */
@NullMarked
package dev.allot.scheduler.tokens;

import org.jspecify.annotations.NullMarked;
