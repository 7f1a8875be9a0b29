/** Help for the statements that write many rows at once. */
@NullMarked
package dev.allot.platform.database;

import org.jspecify.annotations.NullMarked;
