/** Each service's checks of itself, for allot doctor. */
@NullMarked
package dev.allot.platform.doctor;

import org.jspecify.annotations.NullMarked;
