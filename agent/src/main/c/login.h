/* The environment that a user gets on logging in. */
#pragma once

#include "environment.h"
#include "owner.h"

/*
 * Adds the owner's login environment, from the spool's cache or else from their login shell. Call
 * it in the spool, before giving up privileges. A shell that takes no commands, such as nologin,
 * leaves HOME, USER, LOGNAME, SHELL and a plain PATH. The caller sets the deadline.
 */
void login_environment(struct environment *environment, const struct owner *owner);
