/** What flows between a step's tasks and those who watch them: input, output and X11. */
@NullMarked
package dev.allot.cli.steps.streams;

import org.jspecify.annotations.NullMarked;
