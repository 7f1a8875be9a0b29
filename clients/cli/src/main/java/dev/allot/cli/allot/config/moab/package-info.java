/** Reads the resource managers of a moab.cfg. */
@NullMarked
package dev.allot.cli.allot.config.moab;

import org.jspecify.annotations.NullMarked;
