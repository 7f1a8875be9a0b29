/** Makes what a replay starts from out of a site's settings and its log. */
@NullMarked
package dev.allot.simulator.site;

import org.jspecify.annotations.NullMarked;
