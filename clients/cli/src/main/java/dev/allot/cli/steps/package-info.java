/** How srun and salloc hold an allocation, and run steps by talking to the job's nodes. */
@NullMarked
package dev.allot.cli.steps;

import org.jspecify.annotations.NullMarked;
