/** Keeps any one caller, and all together, from taking more than the scheduler has. */
@NullMarked
package dev.allot.platform.limits;

import org.jspecify.annotations.NullMarked;
