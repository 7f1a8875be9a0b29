/** The commit loop: a batch of commands becomes one transaction, and only then has effects. */
@NullMarked
package dev.allot.scheduler.commit;

import org.jspecify.annotations.NullMarked;
