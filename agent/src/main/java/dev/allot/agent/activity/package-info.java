/** Samples what each run uses while it runs, and tells of that and of its steps on request. */
@NullMarked
package dev.allot.agent.activity;

import org.jspecify.annotations.NullMarked;
