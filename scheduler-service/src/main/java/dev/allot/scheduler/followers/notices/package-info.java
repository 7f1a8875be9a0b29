/** Tells owners by mail, and the site by a webhook, of changes that have been committed. */
@NullMarked
package dev.allot.scheduler.followers.notices;

import org.jspecify.annotations.NullMarked;
