/** The API's messages as the engine's values, for the services and for replays. */
@NullMarked
package dev.allot.mapping;

import org.jspecify.annotations.NullMarked;
