/** The settings for the site's prologs, epilogs, health checks and scratch folders. */
@NullMarked
package dev.allot.agent.care;

import org.jspecify.annotations.NullMarked;
