/** Keeps a cluster's settings in step with custom resources, as a client of the public API. */
@NullMarked
package dev.allot.controller;

import org.jspecify.annotations.NullMarked;
