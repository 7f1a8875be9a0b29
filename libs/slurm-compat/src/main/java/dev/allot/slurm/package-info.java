/** Reads and writes Slurm's options, files and output formats. It never calls a cluster. */
@NullMarked
package dev.allot.slurm;

import org.jspecify.annotations.NullMarked;
