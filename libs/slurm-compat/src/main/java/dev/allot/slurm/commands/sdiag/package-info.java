/** What sdiag prints. */
@NullMarked
package dev.allot.slurm.commands.sdiag;

import org.jspecify.annotations.NullMarked;
