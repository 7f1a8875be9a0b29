/** Cancels, holds, suspends, requeues, signals and updates jobs on request. */
@NullMarked
package dev.allot.engine.lifecycle.controls;

import org.jspecify.annotations.NullMarked;
