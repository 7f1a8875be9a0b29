/** Why a job waits, until when, and what would start it sooner. Any thread may ask. */
@NullMarked
package dev.allot.engine.explain;

import org.jspecify.annotations.NullMarked;
