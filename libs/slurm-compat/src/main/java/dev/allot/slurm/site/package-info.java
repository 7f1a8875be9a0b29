/** A site as another scheduler's files describe it, in Allot's terms. */
@NullMarked
package dev.allot.slurm.site;

import org.jspecify.annotations.NullMarked;
