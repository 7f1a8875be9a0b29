/** The sinfo command. */
@NullMarked
package dev.allot.slurm.commands.sinfo;

import org.jspecify.annotations.NullMarked;
