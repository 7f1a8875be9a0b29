/** The options and the output of sstat. */
@NullMarked
package dev.allot.slurm.commands.sstat;

import org.jspecify.annotations.NullMarked;
