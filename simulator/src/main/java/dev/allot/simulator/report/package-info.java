/** What a replay shows: figures, a table, a CSV file and a page with plots. */
@NullMarked
package dev.allot.simulator.report;

import org.jspecify.annotations.NullMarked;
