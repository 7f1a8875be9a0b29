/*
 * A run's scratch folder. It is the launch record's "scratch", or else lies in its "scratch_home",
 * whose name is the same on all of the job's nodes. If another user has taken that name, it lies in
 * the run's own folder.
 */
#pragma once

#include "fields.h"

const char *scratch_path(const struct fields *launch, const char *folder);

/*
 * Makes it, and adds it to the launch's variables. It and the run's folder stay locked, which keeps
 * systemd-tmpfiles from removing a long job's files. False and errno if it cannot be made.
 */
bool scratch_make(struct fields *launch, const char *folder);

/*
 * Removes it if it is empty, and returns whether files are left to remove. Nodes that are one host
 * share a home, and the last of them to leave removes it.
 */
bool scratch_is_left(const struct fields *launch, const char *folder);
