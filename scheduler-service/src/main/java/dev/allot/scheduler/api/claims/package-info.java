/** Claims, by which the Kubernetes controller marks the settings that only it may change. */
@NullMarked
package dev.allot.scheduler.api.claims;

import org.jspecify.annotations.NullMarked;
