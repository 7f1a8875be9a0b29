/**
 * A node's last-level cache and memory bandwidth: measuring them, and holding jobs to their ways.
 */
@NullMarked
package dev.allot.agent.cache;

import org.jspecify.annotations.NullMarked;
