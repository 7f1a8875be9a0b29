/** The job API. */
@NullMarked
package dev.allot.scheduler.jobs;

import org.jspecify.annotations.NullMarked;
