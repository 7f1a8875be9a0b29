/**
 * Keeps one caller, and all callers together, from taking more calls, connections or memory than a
 * service has.
 */
@NullMarked
package dev.allot.platform.limits;

import org.jspecify.annotations.NullMarked;
