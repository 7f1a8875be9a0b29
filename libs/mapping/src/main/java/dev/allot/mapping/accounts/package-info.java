/** Checks accounts, awards and the programme, and converts them to the engine's values. */
@NullMarked
package dev.allot.mapping.accounts;

import org.jspecify.annotations.NullMarked;
