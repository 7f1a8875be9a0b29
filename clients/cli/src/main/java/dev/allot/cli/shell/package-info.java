/** A command's variables, streams, input files and exit statuses. */
@NullMarked
package dev.allot.cli.shell;

import org.jspecify.annotations.NullMarked;
