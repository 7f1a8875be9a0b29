/** Connections to the other two services. */
@NullMarked
package dev.allot.scheduler.peers;

import org.jspecify.annotations.NullMarked;
