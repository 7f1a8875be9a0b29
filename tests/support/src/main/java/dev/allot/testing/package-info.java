/** What the tests of several modules share. */
@NullMarked
package dev.allot.testing;

import org.jspecify.annotations.NullMarked;
