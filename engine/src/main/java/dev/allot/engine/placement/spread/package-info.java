/**
 * Spread-n-Share: places a job by the memory bandwidth and cache that its profile says it needs.
 */
@NullMarked
package dev.allot.engine.placement.spread;

import org.jspecify.annotations.NullMarked;
