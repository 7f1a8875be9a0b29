/** The entry point of every command. */
@NullMarked
package dev.allot.cli;

import org.jspecify.annotations.NullMarked;
