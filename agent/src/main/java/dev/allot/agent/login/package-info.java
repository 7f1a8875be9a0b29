/** The agent of a login node, which runs no jobs and vouches for the node's users. */
@NullMarked
package dev.allot.agent.login;

import org.jspecify.annotations.NullMarked;
