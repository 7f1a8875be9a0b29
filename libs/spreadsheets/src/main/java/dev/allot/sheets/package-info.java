/** CSV as spreadsheets save and open it. */
@NullMarked
package dev.allot.sheets;

import org.jspecify.annotations.NullMarked;
