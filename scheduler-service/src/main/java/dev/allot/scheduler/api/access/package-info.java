/** Who is shut out, and which portals may act for whom. */
@NullMarked
package dev.allot.scheduler.api.access;

import org.jspecify.annotations.NullMarked;
