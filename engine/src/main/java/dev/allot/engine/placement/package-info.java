/** Chooses nodes for a request, or says what is lacking. */
@NullMarked
package dev.allot.engine.placement;

import org.jspecify.annotations.NullMarked;
