/** When a waiting job will start: by time limits, and by how long jobs have really run. */
@NullMarked
package dev.allot.engine.estimates;

import org.jspecify.annotations.NullMarked;
