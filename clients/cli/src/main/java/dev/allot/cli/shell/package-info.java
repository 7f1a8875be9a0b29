/** What every command has around it: variables, streams and exit statuses. */
@NullMarked
package dev.allot.cli.shell;

import org.jspecify.annotations.NullMarked;
