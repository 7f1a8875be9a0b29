/** The tree of accounts, its members, and who may change or see what. */
@NullMarked
package dev.allot.accounting.accounts;

import org.jspecify.annotations.NullMarked;
