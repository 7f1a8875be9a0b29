/** Work that a service repeats in the background. */
@NullMarked
package dev.allot.platform.chores;

import org.jspecify.annotations.NullMarked;
