/** The sshare command: the share tree in Slurm's form. */
@NullMarked
package dev.allot.slurm.commands.sshare;

import org.jspecify.annotations.NullMarked;
