/** The driver that takes Kubernetes nodes as inventory, and runs jobs on them as pods. */
@NullMarked
package dev.allot.nodes.drivers.kubernetes;

import org.jspecify.annotations.NullMarked;
