/*
 * Gives a run a /tmp and a /dev/shm of its own, if its launch record has "private_tmp". One of them
 * stays shared if the job's working directory, input or output is in it, and both do if this process
 * may not mount.
 */
#pragma once

#include "fields.h"

/* For this process and all that it starts from now on. Nothing is mounted for the rest of the node. */
void mounts_enter(const struct fields *launch, const char *folder);

/* Returns this process to the node's own view. */
void mounts_leave(void);

/* Removes the run's /tmp if it is empty. Returns NULL, or the folder that is left to remove. */
const char *mounts_leftover(const struct fields *launch, const char *folder);
