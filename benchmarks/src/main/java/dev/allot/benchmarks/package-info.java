/** Measures Allot under load, and beside Slurm. */
@NullMarked
package dev.allot.benchmarks;

import org.jspecify.annotations.NullMarked;
