/** Tokens of the site's OpenID Connect provider. */
@NullMarked
package dev.allot.scheduler.oidc;

import org.jspecify.annotations.NullMarked;
