/** Reads awards from CSV and .xlsx files, and writes CSV that is safe to open. */
@NullMarked
package dev.allot.sheets;

import org.jspecify.annotations.NullMarked;
