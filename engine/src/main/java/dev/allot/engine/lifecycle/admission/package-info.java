/** Decides whether a new job or a new policy is accepted. */
@NullMarked
package dev.allot.engine.lifecycle.admission;

import org.jspecify.annotations.NullMarked;
