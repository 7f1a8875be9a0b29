/** Work that a service repeats in the background. */
@NullMarked
package dev.allot.platform.background;

import org.jspecify.annotations.NullMarked;
