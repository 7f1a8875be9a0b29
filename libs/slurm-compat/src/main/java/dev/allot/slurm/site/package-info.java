/** What an import produces: a site's settings in Allot's terms, and a report of differences. */
@NullMarked
package dev.allot.slurm.site;

import org.jspecify.annotations.NullMarked;
