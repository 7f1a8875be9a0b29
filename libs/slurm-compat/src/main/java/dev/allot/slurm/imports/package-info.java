/** Reads Slurm's configuration files, for "allot import slurm" and "allot up --slurm-conf". */
@NullMarked
package dev.allot.slurm.imports;

import org.jspecify.annotations.NullMarked;
