/** Reconciles what nodes run with what they should: single-threaded and deterministic. */
@NullMarked
package dev.allot.nodes.core;

import org.jspecify.annotations.NullMarked;
