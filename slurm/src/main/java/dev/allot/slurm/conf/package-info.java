/** Slurm's configuration files, read into a site. */
@NullMarked
package dev.allot.slurm.conf;

import org.jspecify.annotations.NullMarked;
