#include "place.h"

#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "buffer.h"

const char *const PLACE_VARIABLES[] = {"JAVA_HOME",         "TZ",
                                       "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",
                                       "SLURM_JOB_ID",      "ALLOT_WARM_SECONDS",
                                       NULL};

/* Adds which file this is and, if that matters, when it last changed. */
static void add_identity(struct buffer *key, const char *path, bool dated) {
  struct stat status = {0};
  stat(path, &status);
  buffer_add_number(key, (unsigned long long)status.st_dev);
  buffer_add_number(key, status.st_ino);
  buffer_add_number(key, dated ? (unsigned long long)status.st_ctime : 0);
}

static void add_credentials(struct buffer *key) {
  buffer_add_number(key, getuid());
  buffer_add_number(key, getgid());
  int count = getgroups(0, NULL);
  gid_t groups[count + 1];
  count = getgroups(count, groups);
  for (int index = 0; index < count; index++) buffer_add_number(key, groups[index]);
  buffer_add_file(key, "/proc/self/attr/current");
}

/* A first caller that is niced or limited must not slow or kill the calls of others. */
static void add_limits(struct buffer *key) {
  buffer_add_number(key, (unsigned)getpriority(PRIO_PROCESS, 0));
  const int kinds[] = {RLIMIT_CPU, RLIMIT_AS, RLIMIT_DATA, RLIMIT_NPROC, RLIMIT_NOFILE};
  for (size_t index = 0; index < sizeof kinds / sizeof *kinds; index++) {
    struct rlimit limit = {0};
    getrlimit(kinds[index], &limit);
    buffer_add_number(key, limit.rlim_cur);
  }
}

/* Callers share a warm process only if they agree on all that it cannot be told with a call. */
static uint64_t hash_of_caller(const char *home) {
  struct buffer key = {0};
  add_credentials(&key);
  add_limits(&key);
  const char *const views[] = {"/", "/proc/self/ns/mnt", "/proc/self/ns/net", "/proc/self/ns/user",
                               "/proc/self/ns/pid", "/proc/self/ns/uts"};
  for (size_t index = 0; index < sizeof views / sizeof *views; index++) {
    add_identity(&key, views[index], false);
  }
  buffer_add_file(&key, "/proc/self/cgroup");
  add_identity(&key, "/etc/localtime", true);
  char path[PATH_MAX + 32];
  snprintf(path, sizeof path, "%s/lib", home);
  add_identity(&key, path, true);
  snprintf(path, sizeof path, "%s/lib/commands.sum", home);
  buffer_add_file(&key, path);
  for (const char *const *name = PLACE_VARIABLES; *name != NULL; name++) {
    const char *value = getenv(*name);
    buffer_add_number(&key, value != NULL);
    buffer_add_text(&key, value == NULL ? "" : value);
  }
  uint64_t hash = 0xcbf29ce484222325; /* FNV-1a. */
  for (size_t index = 0; index < key.size; index++) {
    hash = (hash ^ (unsigned char)key.bytes[index]) * 0x100000001b3;
  }
  free(key.bytes);
  return hash;
}

static bool open_private(struct place *place, const char *parent, uint64_t hash) {
  if (parent == NULL || parent[0] != '/') return false;
  char *path = place->address.sun_path;
  int room = (int)sizeof place->address.sun_path;
  int length = snprintf(path, (size_t)room, "%s/allot-%u", parent, (unsigned)getuid());
  if (length + 20 > room) return false;
  if (mkdir(path, 0700) == 0) chmod(path, 0700);
  place->folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (place->folder < 0) return false;
  struct stat status;
  if (fstat(place->folder, &status) != 0 || status.st_uid != getuid() || (status.st_mode & 077)) {
    close(place->folder);
    return false;
  }
  snprintf(path + length, (size_t)(room - length), "/%016llx", (unsigned long long)hash);
  return true;
}

bool place_find(struct place *place, const char *home) {
  if (getuid() != geteuid() || getgid() != getegid()) return false;
  *place = (struct place){.address.sun_family = AF_UNIX};
  uint64_t hash = hash_of_caller(home);
  return open_private(place, getenv("XDG_RUNTIME_DIR"), hash) || open_private(place, "/tmp", hash);
}
