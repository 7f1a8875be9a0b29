/** The commands about accounts, their members and their shares. */
@NullMarked
package dev.allot.cli.allot.accounts;

import org.jspecify.annotations.NullMarked;
