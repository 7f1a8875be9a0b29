/** The scheduler service. */
@NullMarked
package dev.allot.scheduler;

import org.jspecify.annotations.NullMarked;
