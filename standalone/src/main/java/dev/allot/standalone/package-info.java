/** A whole cluster in one process. */
@NullMarked
package dev.allot.standalone;

import org.jspecify.annotations.NullMarked;
