/** The job API. */
@NullMarked
package dev.allot.scheduler.api.jobs;

import org.jspecify.annotations.NullMarked;
