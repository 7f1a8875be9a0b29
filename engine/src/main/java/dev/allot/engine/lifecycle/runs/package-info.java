/** Starts runs, and applies what nodes and other managers report of them. */
@NullMarked
package dev.allot.engine.lifecycle.runs;

import org.jspecify.annotations.NullMarked;
