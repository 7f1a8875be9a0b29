/** The reports on a period, as tables, workbooks and a page. */
@NullMarked
package dev.allot.cli.allot.reports;

import org.jspecify.annotations.NullMarked;
