/** The public API over HTTP and JSON, derived from the .proto files. */
@NullMarked
package dev.allot.gateway;

import org.jspecify.annotations.NullMarked;
