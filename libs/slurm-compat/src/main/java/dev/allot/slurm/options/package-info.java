/** Command-line options by GNU rules, driven by a table. */
@NullMarked
package dev.allot.slurm.options;

import org.jspecify.annotations.NullMarked;
