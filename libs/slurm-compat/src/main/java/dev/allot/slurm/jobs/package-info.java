/** What Slurm's commands share in selecting and describing jobs and nodes. */
@NullMarked
package dev.allot.slurm.jobs;

import org.jspecify.annotations.NullMarked;
