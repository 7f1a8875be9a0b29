#include "scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"
#include "script.h"

static int home_lock = -1;

static const char *home_of(const struct fields *launch) {
  const char *home = fields_find(launch, "scratch_home");
  return home != NULL && script_is_our_folder(home) ? home : NULL;
}

const char *scratch_path(const struct fields *launch, const char *folder) {
  const char *named = fields_find(launch, "scratch");
  const char *home = home_of(launch);
  return named != NULL ? named : format("%s/scratch", home != NULL ? home : folder);
}

static int open_folder(const char *path) {
  return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static int lock(const char *path) {
  int folder = open_folder(path);
  flock(folder, LOCK_SH);
  return folder;
}

bool scratch_make(struct fields *launch, const char *folder) {
  const char *home = fields_find(launch, "scratch_home");
  if (home != NULL) mkdir(home, 0700);
  home = home_of(launch);
  if (home != NULL && chmod(home, 0711) == 0) home_lock = lock(home);
  const char *scratch = scratch_path(launch, folder);
  if (mkdir(scratch, 0700) != 0 && (home == NULL || errno != EEXIST)) return false;
  lock(folder);
  /* A lock covers all below it, and this way the job may lock its own folder. */
  if (fields_find(launch, "scratch") != NULL) lock(scratch);
  const char *names[] = {"SLURM_TMPDIR", "TMPDIR"};
  for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
    const char *variable = format("%s=%s", names[index], scratch);
    fields_add(launch, "env", variable);
    fields_add(launch, "device_env", variable);
  }
  return true;
}

static bool is_last_in(const char *home) {
  if (home_lock < 0) home_lock = open_folder(home);
  flock(home_lock, LOCK_UN);
  return flock(home_lock, LOCK_EX | LOCK_NB) == 0;
}

bool scratch_is_left(const struct fields *launch, const char *folder) {
  const char *home = home_of(launch);
  bool ours = home != NULL ? is_last_in(home)
                           : fields_find(launch, "scratch") != NULL || script_is_our_folder(folder);
  if (!ours) return false;
  if (rmdir(scratch_path(launch, folder)) != 0 && errno != ENOENT) return true;
  if (home != NULL) rmdir(home);
  return false;
}
