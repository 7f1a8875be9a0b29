/** The inventory in PostgreSQL. */
@NullMarked
package dev.allot.nodes.storage;

import org.jspecify.annotations.NullMarked;
