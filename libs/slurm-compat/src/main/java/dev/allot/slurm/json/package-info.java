/**
 * Jobs, nodes and the like in the shape of Slurm's JSON, for --json and for slurmrestd's routes.
 */
@NullMarked
package dev.allot.slurm.json;

import org.jspecify.annotations.NullMarked;
