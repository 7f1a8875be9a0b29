/** Amounts of resources, and what jobs ask for. */
@NullMarked
package dev.allot.engine.model.resources;

import org.jspecify.annotations.NullMarked;
