/** Slurm's notation for lists of node names. */
@NullMarked
package dev.allot.slurm.hosts;

import org.jspecify.annotations.NullMarked;
