/** Reads topology.conf and topology.yaml, and checks topologies. */
@NullMarked
package dev.allot.slurm.site.topology;

import org.jspecify.annotations.NullMarked;
