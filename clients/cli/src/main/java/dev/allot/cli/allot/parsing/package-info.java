/** What the subcommands share for reading their options. */
@NullMarked
package dev.allot.cli.allot.parsing;

import org.jspecify.annotations.NullMarked;
