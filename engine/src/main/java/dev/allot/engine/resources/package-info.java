/** Amounts of resources, and what jobs ask for. */
@NullMarked
package dev.allot.engine.resources;

import org.jspecify.annotations.NullMarked;
