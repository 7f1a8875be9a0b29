/*
 * The program behind sbatch, squeue and their like, which is installed under each of those names.
 * It hands its call to a JVM that is already running, since starting one takes a hundred times as
 * long. It knows nothing of options or formats.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "attend.h"
#include "call.h"
#include "warm.h"

enum { RUNS = 3 };

/* Finds HOME/bin/COMMAND through any links, leaves HOME in the path, and returns COMMAND. */
static char *find_self(char *path) {
  char self[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
  _NSGetExecutablePath(self, &(uint32_t){sizeof self});
#endif
  if (realpath(self, path) == NULL) return NULL;
  char *name = strrchr(path, '/');
  *name = '\0';
  char *bin = strrchr(path, '/');
  if (bin == NULL) return NULL;
  *bin = '\0';
  return name + 1;
}

/* The socket must not take the place of a stream that the caller has closed. */
static bool has_streams(void) {
  return fcntl(0, F_GETFD) >= 0 && fcntl(1, F_GETFD) >= 0 && fcntl(2, F_GETFD) >= 0;
}

static bool may_be_warm(void) {
  const char *rest = getenv("ALLOT_WARM_SECONDS");
  return rest == NULL || strcmp(rest, "0") != 0;
}

/* These need this process for as long as they run, so a JVM never takes its place. */
static bool is_attended(const char *command) {
  return strcmp(command, "srun") == 0 || strcmp(command, "salloc") == 0 ||
         strcmp(command, "sattach") == 0 || strcmp(command, "sbcast") == 0;
}

static int run_attended(const char *home, const char *launcher, const char *command,
                        char **arguments) {
  while (!has_streams() && open("/dev/null", O_RDWR) >= 0) continue;
  struct call call = {0};
  if (!call_describe(&call, command, arguments)) {
    fprintf(stderr, "%s: error: the working directory is gone; change to another\n", command);
    return 1;
  }
  int socket = warm_connect_by_supervisor();
  /* A warm process inside a job would be ended by the job's signals, and its steps with it. */
  if (socket < 0 && may_be_warm() && getenv("ALLOT_SCRIPT_DIR") == NULL) {
    socket = warm_connect(home, launcher);
  }
  if (socket < 0) socket = warm_start_own(launcher);
  int status = socket < 0 ? CALL_CUT_OFF : call_relay(&call, socket);
  attend_end();
  if (status >= 0) return status;
  if (call.repeat == '\0') {
    fprintf(stderr, "%s: error: no JVM starts; run 'allot --version' to see why\n", command);
  }
  write_all(2, call.last_words.bytes, call.last_words.size);
  return 1;
}

static int run_warm(const char *home, const char *launcher, const char *command, char **arguments) {
  struct call call = {0};
  if (!may_be_warm() || !has_streams() || !call_describe(&call, command, arguments)) {
    return CALL_DIRECTLY;
  }
  for (int run = 0; run < RUNS && call_may_be_repeated(&call); run++) {
    int socket = warm_connect(home, launcher);
    if (socket < 0) break;
    int status = call_relay(&call, socket);
    close(socket);
    if (status != CALL_CUT_OFF) return status;
  }
  if (call.repeat == '\0') return CALL_DIRECTLY;
  write_all(2, call.last_words.bytes, call.last_words.size);
  return 1;
}

int main(int count, char **words) {
  char home[PATH_MAX], launcher[PATH_MAX + 32];
  char *command = find_self(home);
  if (count < 1 || command == NULL) {
    perror("allot: error: cannot find this program's folder, for which /proc must be mounted");
    return 1;
  }
  snprintf(launcher, sizeof launcher, "%s/libexec/allot-launch", home);
  if (is_attended(command)) return run_attended(home, launcher, command, words + 1);
  int status = run_warm(home, launcher, command, words + 1);
  if (status != CALL_DIRECTLY) return status;

  char **direct = calloc((size_t)count + 2, sizeof *direct);
  if (direct == NULL) abort();
  direct[0] = launcher;
  direct[1] = command;
  memcpy(direct + 2, words + 1, (size_t)(count - 1) * sizeof *direct);
  execv(launcher, direct);
  perror(launcher);
  return 1;
}
