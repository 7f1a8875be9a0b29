/** The sinfo command. */
@NullMarked
package dev.allot.slurm.sinfo;

import org.jspecify.annotations.NullMarked;
