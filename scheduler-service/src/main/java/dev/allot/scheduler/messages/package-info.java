/** The engine's values as protobuf messages, for the API, the other services and storage. */
@NullMarked
package dev.allot.scheduler.messages;

import org.jspecify.annotations.NullMarked;
