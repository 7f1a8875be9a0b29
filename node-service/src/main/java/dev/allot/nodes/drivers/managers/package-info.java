/**
 * The driver for other resource managers, licence servers and monitors. It reaches them through
 * scripts, as Moab's native interface does.
 */
@NullMarked
package dev.allot.nodes.drivers.managers;

import org.jspecify.annotations.NullMarked;
