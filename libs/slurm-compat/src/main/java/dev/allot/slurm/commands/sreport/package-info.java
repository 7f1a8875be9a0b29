/** sreport's common reports, from the figures of Allot's own. */
@NullMarked
package dev.allot.slurm.commands.sreport;

import org.jspecify.annotations.NullMarked;
