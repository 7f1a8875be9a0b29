/** The commands with Slurm's names. */
@NullMarked
package dev.allot.cli.slurm;

import org.jspecify.annotations.NullMarked;
