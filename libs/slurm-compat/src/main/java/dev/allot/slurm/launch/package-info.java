/** What a batch script finds when it starts: its variables and its files. */
@NullMarked
package dev.allot.slurm.launch;

import org.jspecify.annotations.NullMarked;
