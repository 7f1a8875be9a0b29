/** Accounts, their members and their awards, as accounting describes them, and what jobs cost. */
@NullMarked
package dev.allot.engine.model.accounts;

import org.jspecify.annotations.NullMarked;
