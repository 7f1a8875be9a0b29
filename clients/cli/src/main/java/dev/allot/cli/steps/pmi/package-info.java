/** The server's side of PMI-1 and PMI-2, through which MPI ranks find each other. */
@NullMarked
package dev.allot.cli.steps.pmi;

import org.jspecify.annotations.NullMarked;
