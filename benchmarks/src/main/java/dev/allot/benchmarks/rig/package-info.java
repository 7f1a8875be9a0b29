/** The clusters, clients and bookkeeping that suites share. */
@NullMarked
package dev.allot.benchmarks.rig;

import org.jspecify.annotations.NullMarked;
