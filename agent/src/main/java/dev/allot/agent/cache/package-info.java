/** Measures a node's last-level cache and memory bandwidth, and divides the cache among jobs. */
@NullMarked
package dev.allot.agent.cache;

import org.jspecify.annotations.NullMarked;
