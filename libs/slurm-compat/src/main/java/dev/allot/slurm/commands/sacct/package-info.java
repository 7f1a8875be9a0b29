/** The options and output of sacct. */
@NullMarked
package dev.allot.slurm.commands.sacct;

import org.jspecify.annotations.NullMarked;
