/** Issues tokens, and keeps a record of them. */
@NullMarked
package dev.allot.scheduler.auth;

import org.jspecify.annotations.NullMarked;
