/** The options of scancel. */
@NullMarked
package dev.allot.slurm.commands.scancel;

import org.jspecify.annotations.NullMarked;
