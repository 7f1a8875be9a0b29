/** What an agent keeps on disk. */
@NullMarked
package dev.allot.agent.spool;

import org.jspecify.annotations.NullMarked;
