/*
 * A job's script on disk. It lies in a folder of its own under /tmp, because the owner may be
 * unable to enter the spool. Only the agent's user can change that folder, so nothing can be
 * planted beside the script for its interpreter to load.
 */
#pragma once

#include "fields.h"
#include "owner.h"

/* Makes the folder, whose name is unique. NULL and errno on failure. */
char *script_make_folder(const char *run);

/* Writes the script for the owner alone and returns its path. NULL and errno on failure. */
char *script_write(const char *folder, const char *text, const struct owner *owner);

/* The same for the list of nodes that PBS_NODEFILE names. */
char *script_write_nodes(const char *folder, const char *text, const struct owner *owner);

/*
 * Any "wrapper" words, the interpreter, its argument if any, the path and the job's arguments.
 * The first line is read here and not by the kernel, so /tmp may be mounted noexec.
 */
char **script_command(const struct fields *launch, char *path);

/* Tells the script, by the file "attached" beside it, that srun or salloc owns the job. */
bool script_attach(const char *folder);

/* After a reboot a run's folder may be anybody's. */
bool script_is_our_folder(const char *folder);

void script_remove(const char *folder);
