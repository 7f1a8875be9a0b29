/** Runs one step that has been booked. */
@NullMarked
package dev.allot.cli.steps.run;

import org.jspecify.annotations.NullMarked;
