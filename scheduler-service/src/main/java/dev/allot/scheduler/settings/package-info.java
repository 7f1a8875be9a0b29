/** The scheduler's own settings. */
@NullMarked
package dev.allot.scheduler.settings;

import org.jspecify.annotations.NullMarked;
