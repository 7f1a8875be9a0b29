/** JMH benchmarks of the engine alone. */
@NullMarked
package dev.allot.benchmarks.engine;

import org.jspecify.annotations.NullMarked;
