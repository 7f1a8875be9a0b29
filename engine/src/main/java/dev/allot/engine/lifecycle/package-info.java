/** Holds the jobs, and takes each from its submission to its end. */
@NullMarked
package dev.allot.engine.lifecycle;

import org.jspecify.annotations.NullMarked;
