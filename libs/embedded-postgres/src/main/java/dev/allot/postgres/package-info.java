/** The PostgreSQL server that comes with Allot, or the user's own. */
@NullMarked
package dev.allot.postgres;

import org.jspecify.annotations.NullMarked;
