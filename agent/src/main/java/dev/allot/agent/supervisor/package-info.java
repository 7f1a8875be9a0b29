/** Starts and speaks to the native supervisor. */
@NullMarked
package dev.allot.agent.supervisor;

import org.jspecify.annotations.NullMarked;
