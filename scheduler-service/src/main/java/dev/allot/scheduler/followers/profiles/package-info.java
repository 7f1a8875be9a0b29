/** What is known of how programs run: kept, learnt from runs, and attached to new jobs. */
@NullMarked
package dev.allot.scheduler.followers.profiles;

import org.jspecify.annotations.NullMarked;
