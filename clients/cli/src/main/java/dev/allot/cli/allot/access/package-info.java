/** The commands about users, tokens and the audit log. */
@NullMarked
package dev.allot.cli.allot.access;

import org.jspecify.annotations.NullMarked;
