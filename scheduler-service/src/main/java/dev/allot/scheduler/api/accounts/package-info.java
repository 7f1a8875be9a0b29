/** The door to the accounting service, and the engine's copy of what it knows. */
@NullMarked
package dev.allot.scheduler.api.accounts;

import org.jspecify.annotations.NullMarked;
