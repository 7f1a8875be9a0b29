/** The scheduler's decisions: events and the time go in, and decisions come out as data. */
@NullMarked
package dev.allot.engine;

import org.jspecify.annotations.NullMarked;
