/** Tables, charts and the other forms of output. */
@NullMarked
package dev.allot.cli.allot.output;

import org.jspecify.annotations.NullMarked;
