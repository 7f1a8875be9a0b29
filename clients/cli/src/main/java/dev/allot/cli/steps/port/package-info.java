/** The connections to a job's step ports, and the booking of steps there. */
@NullMarked
package dev.allot.cli.steps.port;

import org.jspecify.annotations.NullMarked;
