/** Job steps: srun's options, where tasks go, and what they are told. */
@NullMarked
package dev.allot.slurm.submit.steps;

import org.jspecify.annotations.NullMarked;
