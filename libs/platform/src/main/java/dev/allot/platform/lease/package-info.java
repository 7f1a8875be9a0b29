/** Which replica of a service leads. */
@NullMarked
package dev.allot.platform.lease;

import org.jspecify.annotations.NullMarked;
