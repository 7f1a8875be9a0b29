/** The commands about awards, usage and refunds. */
@NullMarked
package dev.allot.cli.allot.awards;

import org.jspecify.annotations.NullMarked;
