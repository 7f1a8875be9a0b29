/** The agent's decisions: single-threaded, deterministic and free of I/O. */
@NullMarked
package dev.allot.agent.core;

import org.jspecify.annotations.NullMarked;
