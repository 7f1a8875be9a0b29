/** Awards, their progress and quotas, and the site's accounting settings (the programme). */
@NullMarked
package dev.allot.accounting.awards;

import org.jspecify.annotations.NullMarked;
