#include "owner.h"

#include <dlfcn.h>
#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "basics.h"
#include "rlimits.h"

/* Looking up a user would load them too, but might wait for a directory and keep a socket open. */
void owner_preload(void) {
  rlimits_preload();
  FILE *sources = fopen("/etc/nsswitch.conf", "re");
  if (sources == NULL) return;
  for (char line[1024]; fgets(line, sizeof line, sources) != NULL;) {
    if (strncmp(line, "group:", strlen("group:")) != 0) continue;
    strtok(line, ":");
    for (char *word; (word = strtok(NULL, " \t\n")) != NULL && *word != '#';) {
      dlopen(format("libnss_%s.so.2", word), RTLD_LAZY);
    }
  }
  fclose(sources);
}

const char *owner_find(struct owner *owner, const char *name, bool allow_root) {
  struct passwd *entry = getpwnam(name);
  if (entry == NULL) {
    return format("The user '%s' is not known on the node. Ask an administrator to add it there.",
                  name);
  }
  if (entry->pw_uid == 0 && !allow_root) {
    return "The node does not run jobs as root. Submit as another user, or start its agent with "
           "--allow-root.";
  }
  if (geteuid() != 0 && entry->pw_uid != geteuid()) {
    return format("The node's agent is not root, so it cannot act as '%s'. Submit as the agent's "
                  "user (uid %u), or run the agent as root.",
                  name, (unsigned)geteuid());
  }
  *owner = (struct owner){
      .name = format("%s", entry->pw_name),
      .home = format("%s", entry->pw_dir),
      .shell = format("%s", *entry->pw_shell == '\0' ? "/bin/sh" : entry->pw_shell),
      .uid = entry->pw_uid,
      .gid = entry->pw_gid,
  };
  return NULL;
}

const char *owner_log_in(const struct owner *owner) {
  const char *refusal = rlimits_take(owner);
  return refusal != NULL ? refusal : owner_become(owner);
}

const char *owner_become(const struct owner *owner) {
  if (geteuid() != 0) return NULL;
  /* A user namespace may forbid setting groups, and root gains nothing by keeping them. */
  bool grouped = initgroups(owner->name, owner->gid) == 0 || owner->uid == 0;
  if (grouped && setgid(owner->gid) == 0 && setuid(owner->uid) == 0) return NULL;
  return format("Cannot become the user '%s': %s. The node's agent needs the right to change its "
                "user and groups.",
                owner->name, strerror(errno));
}
