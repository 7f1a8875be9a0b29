/** Errors as the API reports them. */
@NullMarked
package dev.allot.platform.errors;

import org.jspecify.annotations.NullMarked;
