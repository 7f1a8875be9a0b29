/** Keeps jobs out of the queue until their holds, begin times and dependencies let them in. */
@NullMarked
package dev.allot.engine.lifecycle.dependencies;

import org.jspecify.annotations.NullMarked;
