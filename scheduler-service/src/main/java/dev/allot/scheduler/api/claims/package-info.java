/** Settings that one caller keeps in step with another source, and that others may not change. */
@NullMarked
package dev.allot.scheduler.api.claims;

import org.jspecify.annotations.NullMarked;
