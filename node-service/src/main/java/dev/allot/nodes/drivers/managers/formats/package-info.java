/** Readers of what resource managers, licence servers and monitors print. */
@NullMarked
package dev.allot.nodes.drivers.managers.formats;

import org.jspecify.annotations.NullMarked;
