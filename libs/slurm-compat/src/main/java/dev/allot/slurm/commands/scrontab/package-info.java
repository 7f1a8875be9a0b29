/** What scrontab reads. */
@NullMarked
package dev.allot.slurm.commands.scrontab;

import org.jspecify.annotations.NullMarked;
