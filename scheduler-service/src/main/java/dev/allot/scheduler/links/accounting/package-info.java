/** Usage on its way to the accounting service, and reports on their way back. */
@NullMarked
package dev.allot.scheduler.links.accounting;

import org.jspecify.annotations.NullMarked;
