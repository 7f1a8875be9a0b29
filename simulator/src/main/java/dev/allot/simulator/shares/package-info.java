/** Makes accounts from a log's groups, and reports what share each of them got. */
@NullMarked
package dev.allot.simulator.shares;

import org.jspecify.annotations.NullMarked;
