/** The commands about programs' profiles. */
@NullMarked
package dev.allot.cli.allot.profiles;

import org.jspecify.annotations.NullMarked;
