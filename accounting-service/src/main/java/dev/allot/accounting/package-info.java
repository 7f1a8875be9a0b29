/** The accounting service. */
@NullMarked
package dev.allot.accounting;

import org.jspecify.annotations.NullMarked;
