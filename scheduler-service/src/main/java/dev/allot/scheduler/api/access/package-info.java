/** The public methods about users, tokens, portals' grants and the audit log. */
@NullMarked
package dev.allot.scheduler.api.access;

import org.jspecify.annotations.NullMarked;
