/** The options of scancel. */
@NullMarked
package dev.allot.slurm.scancel;

import org.jspecify.annotations.NullMarked;
