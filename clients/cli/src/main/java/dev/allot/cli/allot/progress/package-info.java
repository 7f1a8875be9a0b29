/** Says in plain sentences where a group stands with its award and its share. */
@NullMarked
package dev.allot.cli.allot.progress;

import org.jspecify.annotations.NullMarked;
