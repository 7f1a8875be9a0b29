/* The resource limits that a job's owner would have on logging in to the node. */
#pragma once

#include "owner.h"

/*
 * Under a root agent, replaces the agent's limits with the owner's. The working directory must be
 * the spool. Returns NULL, or why not as a sentence.
 */
const char *rlimits_take(const struct owner *owner);

/* Loads PAM and its modules once for all the processes that this one forks. */
void rlimits_preload(void);
