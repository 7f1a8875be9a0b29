#include "room.h"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "basics.h"
#include "errand.h"

/* Some file systems count no blocks at all, and root may use the reserve. */
static bool is_full(const struct statvfs *disk) {
  return disk->f_blocks > 0 && (geteuid() == 0 ? disk->f_bfree : disk->f_bavail) == 0;
}

bool room_is_lacking(int file) {
  struct stat kind;
  struct statvfs disk;
  return fstat(file, &kind) == 0 && S_ISREG(kind.st_mode) && fstatvfs(file, &disk) == 0 &&
         is_full(&disk);
}

static void look(const struct fields *launch, const void *start, struct fields *answer) {
  (void)launch;
  const char *keys[] = {"stdout_path", "stderr_path"};
  for (size_t index = 0; index < sizeof keys / sizeof *keys; index++) {
    const char *path = fields_text(start, keys[index]);
    struct statvfs disk;
    if (statvfs(path, &disk) == 0 && is_full(&disk)) fields_add(answer, "full", path);
  }
}

const char *room_problem(const struct fields *launch, const struct fields *start) {
  if (fields_find(start, "stdout_path") == NULL) return NULL;
  struct fields answer = errand_as_owner(look, launch, start);
  const char *path = fields_find(&answer, "full");
  return path == NULL ? NULL
                      : format("It failed, and the disk of its output file %s is full. Make room "
                               "there, or choose another path.",
                               path);
}
