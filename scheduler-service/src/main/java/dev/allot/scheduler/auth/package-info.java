/** Decides who is calling, and keeps the records of tokens. */
@NullMarked
package dev.allot.scheduler.auth;

import org.jspecify.annotations.NullMarked;
