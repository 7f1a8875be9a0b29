/** The records that scontrol shows, and the changes that it asks for. */
@NullMarked
package dev.allot.slurm.commands.scontrol;

import org.jspecify.annotations.NullMarked;
