/** What the node service asks of each kind of machine, and what it is told in return. */
@NullMarked
package dev.allot.nodes.spi;

import org.jspecify.annotations.NullMarked;
