/** The commands that import, apply and delete settings. */
@NullMarked
package dev.allot.cli.allot.config;

import org.jspecify.annotations.NullMarked;
