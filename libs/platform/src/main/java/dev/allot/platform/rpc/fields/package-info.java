/** Checks and conversions for the kinds of field that many requests have. */
@NullMarked
package dev.allot.platform.rpc.fields;

import org.jspecify.annotations.NullMarked;
