/** Tokens of the site's OpenID Connect provider. */
@NullMarked
package dev.allot.scheduler.auth.oidc;

import org.jspecify.annotations.NullMarked;
