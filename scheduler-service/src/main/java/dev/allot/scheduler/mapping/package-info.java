/** The engine's values as protobuf messages, for the API, the other services and storage. */
@NullMarked
package dev.allot.scheduler.mapping;

import org.jspecify.annotations.NullMarked;
