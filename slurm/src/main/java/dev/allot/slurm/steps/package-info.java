/** Job steps: srun's options, where tasks go, and what they are told. */
@NullMarked
package dev.allot.slurm.steps;

import org.jspecify.annotations.NullMarked;
