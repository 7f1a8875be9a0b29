/**
 * The node service. Each kind of backend has a package under {@code drivers}, and reaches the rest
 * only through {@code spi}.
 */
@NullMarked
package dev.allot.nodes;

import org.jspecify.annotations.NullMarked;
