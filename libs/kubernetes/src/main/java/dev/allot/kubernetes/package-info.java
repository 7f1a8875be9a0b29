/** What the node service and the controller both know of Kubernetes's objects. */
@NullMarked
package dev.allot.kubernetes;

import org.jspecify.annotations.NullMarked;
