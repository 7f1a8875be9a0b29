/** Jobs and their life cycle. */
@NullMarked
package dev.allot.engine.model.jobs;

import org.jspecify.annotations.NullMarked;
