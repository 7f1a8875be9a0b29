/** Connections to the other two services. */
@NullMarked
package dev.allot.scheduler.links;

import org.jspecify.annotations.NullMarked;
