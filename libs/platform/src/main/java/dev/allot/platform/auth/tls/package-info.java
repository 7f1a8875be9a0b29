/** Creates, renews and serves the cluster's TLS certificates, and identifies peers by theirs. */
@NullMarked
package dev.allot.platform.auth.tls;

import org.jspecify.annotations.NullMarked;
