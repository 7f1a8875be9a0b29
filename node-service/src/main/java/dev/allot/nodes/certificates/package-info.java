/** Nodes' certificates: join tokens, signing, renewal and revocation. */
@NullMarked
package dev.allot.nodes.certificates;

import org.jspecify.annotations.NullMarked;
