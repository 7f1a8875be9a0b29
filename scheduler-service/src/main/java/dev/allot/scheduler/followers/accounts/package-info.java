/** Keeps the engine's copy of the accounts up to date. */
@NullMarked
package dev.allot.scheduler.followers.accounts;

import org.jspecify.annotations.NullMarked;
