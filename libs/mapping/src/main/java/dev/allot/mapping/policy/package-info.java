/** Converts the stored policy to the engine's, and refuses one that is not valid. */
@NullMarked
package dev.allot.mapping.policy;

import org.jspecify.annotations.NullMarked;
