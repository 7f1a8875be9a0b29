/** The files in which an agent records its runs, and which its supervisors read and write. */
@NullMarked
package dev.allot.agent.spool;

import org.jspecify.annotations.NullMarked;
