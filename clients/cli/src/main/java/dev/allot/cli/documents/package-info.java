/** A site's settings as YAML documents: reading, checking, applying and printing them. */
@NullMarked
package dev.allot.cli.documents;

import org.jspecify.annotations.NullMarked;
