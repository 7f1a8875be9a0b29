/** The engine's inner loops, under JMH. */
@NullMarked
package dev.allot.benchmarks.engine;

import org.jspecify.annotations.NullMarked;
