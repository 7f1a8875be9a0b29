/** Finds a node's CPUs and GPUs, and assigns them to runs. */
@NullMarked
package dev.allot.agent.limits;

import org.jspecify.annotations.NullMarked;
