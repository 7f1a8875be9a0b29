#include "room.h"

#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "basics.h"
#include "owner.h"

enum { PATIENCE_MS = 2000 };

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

static _Noreturn void look(const char *name, const char *paths[2], int answer) {
  close_others(answer);
  struct owner owner;
  if (owner_find(&owner, name, true) != NULL || owner_become(&owner) != NULL) _exit(1);
  for (unsigned char index = 0; index < 2; index++) {
    struct statvfs disk;
    if (statvfs(paths[index], &disk) == 0 && is_full(&disk)) {
      _exit(!write_all(answer, (char *)&index, 1));
    }
  }
  _exit(0);
}

const char *room_problem(const struct fields *launch, const struct fields *start) {
  const char *paths[] = {fields_find(start, "stdout_path"), fields_find(start, "stderr_path")};
  int answer[2];
  if (paths[0] == NULL || paths[1] == NULL || !open_pipe(answer)) return NULL;
  sigset_t child_signal, before;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_signal, &before);
  pid_t child = fork();
  if (child == 0) look(fields_text(launch, "owner"), paths, answer[1]);
  close(answer[1]);
  unsigned char index = 2;
  struct pollfd source = {.fd = answer[0], .events = POLLIN};
  bool answered = poll(&source, 1, PATIENCE_MS) > 0;
  bool full = answered && read(answer[0], &index, 1) == 1 && index < 2;
  if (child > 0 && answered) waitpid(child, NULL, 0);
  if (child > 0 && !answered) kill(child, SIGKILL);
  close(answer[0]);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return full ? format("It failed, and the disk of its output file %s is full. Make room there, or "
                       "choose another path.",
                       paths[index])
              : NULL;
}
