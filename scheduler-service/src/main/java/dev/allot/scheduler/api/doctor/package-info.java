/** The diagnosis that allot doctor prints. */
@NullMarked
package dev.allot.scheduler.api.doctor;

import org.jspecify.annotations.NullMarked;
