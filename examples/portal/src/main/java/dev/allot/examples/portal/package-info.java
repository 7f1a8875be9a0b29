/** An example for the authors of portals. */
@NullMarked
package dev.allot.examples.portal;

import org.jspecify.annotations.NullMarked;
