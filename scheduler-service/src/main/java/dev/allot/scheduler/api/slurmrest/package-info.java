/** slurmrestd's routes, as a translation to the public API. */
@NullMarked
package dev.allot.scheduler.api.slurmrest;

import org.jspecify.annotations.NullMarked;
