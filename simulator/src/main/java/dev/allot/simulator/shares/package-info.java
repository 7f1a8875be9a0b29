/** Accounts from a log's groups, awards from a sheet, and what each account was delivered. */
@NullMarked
package dev.allot.simulator.shares;

import org.jspecify.annotations.NullMarked;
