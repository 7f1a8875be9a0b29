/**
 * The scheduler service. Each package uses only those after it: {@code api}, {@code auth} and
 * {@code followers}, {@code leader}, {@code links}, {@code store}, {@code commit}, {@code mapping}
 * and {@code settings}.
 */
@NullMarked
package dev.allot.scheduler;

import org.jspecify.annotations.NullMarked;
