/** Jobs and their life cycle. */
@NullMarked
package dev.allot.engine.jobs;

import org.jspecify.annotations.NullMarked;
