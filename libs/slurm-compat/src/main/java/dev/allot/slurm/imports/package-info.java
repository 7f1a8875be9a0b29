/** Slurm's configuration files, read into a site. */
@NullMarked
package dev.allot.slurm.imports;

import org.jspecify.annotations.NullMarked;
