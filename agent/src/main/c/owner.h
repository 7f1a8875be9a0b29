/* The Unix user that a job belongs to. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct owner {
  const char *name;
  const char *home;
  const char *shell;
  uid_t uid;
  gid_t gid;
};

/* Resolves a name that this agent may act for. Returns NULL, or why not as a sentence. */
const char *owner_find(struct owner *owner, const char *name, bool allow_root);

/* Takes the owner's resource limits, and then does as owner_become. Call it in the spool. */
const char *owner_log_in(const struct owner *owner);

/* Takes the owner's uid, gid and groups for good. Returns NULL, or why not as a sentence. */
const char *owner_become(const struct owner *owner);

/* Loads the libraries that a login needs, once for all the processes that this one forks. */
void owner_preload(void);
