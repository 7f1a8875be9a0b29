/** What each task of a step gets on its node: its rank, its CPUs and GPUs, and its variables. */
@NullMarked
package dev.allot.slurm.submit.tasks;

import org.jspecify.annotations.NullMarked;
