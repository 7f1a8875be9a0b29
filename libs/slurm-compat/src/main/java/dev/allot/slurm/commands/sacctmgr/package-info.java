/** The sacctmgr command: statements and dump files, as changes to accounts and as tables. */
@NullMarked
package dev.allot.slurm.commands.sacctmgr;

import org.jspecify.annotations.NullMarked;
