/** Tokens, and who may call what. */
@NullMarked
package dev.allot.platform.auth;

import org.jspecify.annotations.NullMarked;
