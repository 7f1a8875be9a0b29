/** What Slurm's commands share in choosing and describing jobs. */
@NullMarked
package dev.allot.slurm.jobs;

import org.jspecify.annotations.NullMarked;
