/** The program on each compute node, and how to start it. */
@NullMarked
package dev.allot.agent;

import org.jspecify.annotations.NullMarked;
