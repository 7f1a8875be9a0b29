/** Turns a script and sbatch's options into a submission. */
@NullMarked
package dev.allot.cli.submit;

import org.jspecify.annotations.NullMarked;
