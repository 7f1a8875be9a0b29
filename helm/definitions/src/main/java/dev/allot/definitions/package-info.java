/** A step of the build that writes the chart's custom resource definitions. */
@NullMarked
package dev.allot.definitions;

import org.jspecify.annotations.NullMarked;
