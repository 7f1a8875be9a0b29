/**
 * Removes jobs that ended long ago, and the scripts and environments that no job needs any more.
 */
@NullMarked
package dev.allot.scheduler.followers.retention;

import org.jspecify.annotations.NullMarked;
