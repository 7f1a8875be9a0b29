/**
 * Makes the scheduler's decisions. Events and the time go in, and decisions come out as data. Start
 * reading at {@link dev.allot.engine.Engine}, and then at {@code queue.SchedulingPass}.
 */
@NullMarked
package dev.allot.engine;

import org.jspecify.annotations.NullMarked;
