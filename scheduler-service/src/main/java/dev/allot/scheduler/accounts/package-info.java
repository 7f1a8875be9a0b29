/** The door to the accounting service, and the engine's copy of what it knows. */
@NullMarked
package dev.allot.scheduler.accounts;

import org.jspecify.annotations.NullMarked;
