/** The warm process, which runs one user's commands so that each need not start a JVM. */
@NullMarked
package dev.allot.cli.warm;

import org.jspecify.annotations.NullMarked;
