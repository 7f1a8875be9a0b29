/** Times, sizes, counts and signals as Slurm writes them. */
@NullMarked
package dev.allot.slurm.values;

import org.jspecify.annotations.NullMarked;
