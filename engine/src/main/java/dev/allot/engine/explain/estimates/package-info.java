/** When a waiting job will start: by time limits, and by how long jobs have really run. */
@NullMarked
package dev.allot.engine.explain.estimates;

import org.jspecify.annotations.NullMarked;
