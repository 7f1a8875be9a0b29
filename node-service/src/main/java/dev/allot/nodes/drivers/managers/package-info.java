/**
 * The native driver: other resource managers, licence servers and monitors, reached through scripts
 * as Moab reaches them.
 */
@NullMarked
package dev.allot.nodes.drivers.managers;

import org.jspecify.annotations.NullMarked;
