/** The allot command and its subcommands. */
@NullMarked
package dev.allot.cli.allot;

import org.jspecify.annotations.NullMarked;
