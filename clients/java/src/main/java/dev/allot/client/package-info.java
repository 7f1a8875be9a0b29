/** The Java client of Allot's HTTP API. Start with {@link dev.allot.client.AllotClient}. */
@NullMarked
package dev.allot.client;

import org.jspecify.annotations.NullMarked;
