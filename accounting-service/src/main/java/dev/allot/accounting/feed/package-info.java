/** Gives the scheduler what it needs to admit and rank jobs. */
@NullMarked
package dev.allot.accounting.feed;

import org.jspecify.annotations.NullMarked;
