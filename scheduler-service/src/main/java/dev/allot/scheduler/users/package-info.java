/** What the cluster records of its users. */
@NullMarked
package dev.allot.scheduler.users;

import org.jspecify.annotations.NullMarked;
