/**
 * Brings a cluster's settings in line with YAML documents, as "allot apply" does. {@link
 * dev.allot.client.apply.YamlReader} reads the documents, and {@link
 * dev.allot.client.apply.ApplyPlan} checks and sends them.
 */
@NullMarked
package dev.allot.client.apply;

import org.jspecify.annotations.NullMarked;
