/** The Spring set-up that the three services share. */
@NullMarked
package dev.allot.platform;

import org.jspecify.annotations.NullMarked;
