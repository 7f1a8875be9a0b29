/** One class for each suite. */
@NullMarked
package dev.allot.benchmarks.suites;

import org.jspecify.annotations.NullMarked;
