/** The command "allot up", which runs a whole cluster on one machine. */
@NullMarked
package dev.allot.standalone;

import org.jspecify.annotations.NullMarked;
