/** The cluster's certificates: making, renewing and serving them, and who a peer's says it is. */
@NullMarked
package dev.allot.platform.auth.tls;

import org.jspecify.annotations.NullMarked;
