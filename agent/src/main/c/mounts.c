#include "mounts.h"

#ifdef __linux__

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"
#include "scratch.h"
#include "script.h"

/* Only root can enter the first, so the second is reached only where it is mounted. */
#define OUTER "%s/private"
#define INNER OUTER "/tmp"

static int node_view = -1, node_root, spool;

static bool is_in(const char *path, const char *top) {
  size_t length = strlen(top);
  return strncmp(path, top, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static bool is_named(const struct fields *launch, const char *top) {
  const char *keys[] = {"work_dir", "stdin_path", "stdout_path", "stderr_path"};
  for (size_t index = 0; index < sizeof keys / sizeof *keys; index++) {
    if (is_in(fields_text(launch, keys[index]), top)) return true;
  }
  return false;
}

/* The entry of /tmp that holds a path, with a slash before it. */
static const char *entry_of(const char *path) {
  path += strlen("/tmp");
  return format("/%.*s", (int)strcspn(path + 1, "/"), path + 1);
}

/* Shows the agent's own entry of /tmp in the run's. */
static bool keep(const char *path, const char *inner) {
  if (!is_in(path, "/tmp")) return true;
  const char *source = format("/tmp%s", entry_of(path));
  const char *target = format("%s%s", inner, entry_of(path));
  if (mkdir(target, 0700) != 0) return errno == EEXIST;
  return script_is_our_folder(source) && mount(source, target, NULL, MS_BIND, NULL) == 0;
}

static void hide_tmp(const struct fields *launch, const char *folder) {
  const char *inner = format(INNER, folder);
  if (mkdir(format(OUTER, folder), 0700) == 0 && mkdir(inner, 0700) == 0 &&
      chmod(inner, 01777) == 0 && keep(folder, inner) &&
      keep(scratch_path(launch, folder), inner)) {
    mount(inner, "/tmp", NULL, MS_BIND | MS_REC, NULL);
  }
}

void mounts_enter(const struct fields *launch, const char *folder) {
  if (!fields_number(launch, "private_tmp", 0)) return;
  int before = open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC);
  node_root = open("/", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  spool = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (before < 0 || unshare(CLONE_NEWNS) != 0) return;
  node_view = before;
  /* What the node mounts later, as an automounter does, still appears here. */
  if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) != 0) return;
  if (!is_named(launch, "/dev/shm")) {
    mount("tmpfs", "/dev/shm", "tmpfs", MS_NOSUID | MS_NODEV, "mode=1777,size=100%");
  }
  if (!is_named(launch, "/tmp")) hide_tmp(launch, folder);
}

void mounts_leave(void) {
  if (node_view < 0) return;
  /* Changing the view also changes the root and the working directory. */
  if (setns(node_view, CLONE_NEWNS) != 0 || fchdir(node_root) != 0 || chroot(".") != 0 ||
      fchdir(spool) != 0) {
    die("Cannot return to the node's mounts.");
  }
}

const char *mounts_leftover(const struct fields *launch, const char *folder) {
  if (!fields_number(launch, "private_tmp", 0) || !script_is_our_folder(folder)) return NULL;
  const char *kept[] = {folder, fields_text(launch, "scratch_home")};
  for (size_t index = 0; index < sizeof kept / sizeof *kept; index++) {
    if (is_in(kept[index], "/tmp")) rmdir(format(INNER "%s", folder, entry_of(kept[index])));
  }
  rmdir(format(INNER, folder));
  const char *outer = format(OUTER, folder);
  return rmdir(outer) == 0 || errno == ENOENT ? NULL : outer;
}

#else

void mounts_enter(const struct fields *launch, const char *folder) { (void)launch, (void)folder; }

void mounts_leave(void) {}

const char *mounts_leftover(const struct fields *launch, const char *folder) {
  (void)launch, (void)folder;
  return NULL;
}

#endif
