/** The site's programs that keep a node fit for jobs. */
@NullMarked
package dev.allot.agent.care;

import org.jspecify.annotations.NullMarked;
