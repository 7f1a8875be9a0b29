/** The diagnosis that allot doctor prints. */
@NullMarked
package dev.allot.scheduler.doctor;

import org.jspecify.annotations.NullMarked;
