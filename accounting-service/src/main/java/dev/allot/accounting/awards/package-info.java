/** Awards and the programme that they belong to. */
@NullMarked
package dev.allot.accounting.awards;

import org.jspecify.annotations.NullMarked;
