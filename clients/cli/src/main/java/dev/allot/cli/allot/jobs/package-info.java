/** The commands that submit, list, explain and control jobs. */
@NullMarked
package dev.allot.cli.allot.jobs;

import org.jspecify.annotations.NullMarked;
