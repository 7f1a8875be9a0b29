/** Reads the resource managers of a moab.cfg. */
@NullMarked
package dev.allot.slurm.moab;

import org.jspecify.annotations.NullMarked;
