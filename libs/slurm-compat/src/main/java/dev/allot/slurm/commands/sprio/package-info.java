/** The sprio command: pending jobs' priorities, factor by factor. */
@NullMarked
package dev.allot.slurm.commands.sprio;

import org.jspecify.annotations.NullMarked;
