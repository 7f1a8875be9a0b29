/** Reads users and groups from LDAP, or from this machine's own databases. */
@NullMarked
package dev.allot.scheduler.links.directory;

import org.jspecify.annotations.NullMarked;
