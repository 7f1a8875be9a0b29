/** The log of who changed what, and of who was refused. */
@NullMarked
package dev.allot.scheduler.auth.audit;

import org.jspecify.annotations.NullMarked;
