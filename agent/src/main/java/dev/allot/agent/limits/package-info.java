/** Which CPUs, memory and GPUs each run gets, and how it is held to them. */
@NullMarked
package dev.allot.agent.limits;

import org.jspecify.annotations.NullMarked;
