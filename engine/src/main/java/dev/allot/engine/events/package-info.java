/** What goes into the engine and what comes out of it. */
@NullMarked
package dev.allot.engine.events;

import org.jspecify.annotations.NullMarked;
