/** The REST API as the commands use it. */
@NullMarked
package dev.allot.cli.client;

import org.jspecify.annotations.NullMarked;
