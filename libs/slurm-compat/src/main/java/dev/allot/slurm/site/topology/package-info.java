/** How nodes are connected: topology.conf, and the checks that any topology must pass. */
@NullMarked
package dev.allot.slurm.site.topology;

import org.jspecify.annotations.NullMarked;
