#include "hook.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "basics.h"
#include "fields.h"

enum { MOST_LINE_BYTES = 300, LOOK_MS = 10 };

struct last_line {
  char text[MOST_LINE_BYTES + 1];
  size_t size;
  bool ended;
};

/* Returns whether it read anything. */
static bool listen_to(int output, struct last_line *line) {
  char bytes[1 << 16];
  ssize_t count = read(output, bytes, sizeof bytes);
  for (ssize_t index = 0; index < count; index++) {
    if (bytes[index] == '\n') line->ended = true;
    if ((unsigned char)bytes[index] < ' ') continue;
    if (line->ended) *line = (struct last_line){0};
    if (line->size < MOST_LINE_BYTES) line->text[line->size++] = bytes[index];
  }
  return count > 0;
}

static _Noreturn void become_hook(char **command, char **variables, int output) {
  setsid();
  reset_signals();
  umask(022);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  close_others(-1);
  if (chdir("/") == 0) execve(command[0], command, variables);
  dprintf(STDERR_FILENO, "%s: %s\n", command[0], strerror(errno));
  _exit(127);
}

/* The end of the output is not awaited: a daemon that the hook started may hold it open. */
static const char *mind(char **command, char **variables, int64_t limit_ms) {
  int ends[2];
  pid_t hook = open_pipe(ends) ? fork() : -1;
  if (hook < 0) return format("could not be started: %s", strerror(errno));
  if (hook == 0) become_hook(command, variables, ends[1]);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  struct last_line line = {0};
  int64_t deadline = steady_ms() + limit_ms;
  int status = 0;
  bool ended = false;
  while (!ended && steady_ms() < deadline) {
    poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, LOOK_MS);
    ended = waitpid(hook, &status, WNOHANG) == hook;
    listen_to(ends[0], &line);
  }
  if (ended && status == 0) return "";
  if (!ended) kill(-hook, SIGKILL);
  const char *how = !ended ? format("did not finish within %" PRId64 " s", limit_ms / 1000)
                    : WIFEXITED(status) ? format("exited with status %d", WEXITSTATUS(status))
                                        : format("was ended by signal %d", WTERMSIG(status));
  return format("%s%s%s", how, line.size > 0 ? ": " : ".", line.text);
}

/* The hook's parent is a child that is never waited for, so no job is shown a hook's CPU time. */
const char *hook_run(const char *title, char **command, char **variables, int64_t limit_ms) {
  struct sigaction before;
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
  int ends[2];
  pid_t minder = open_pipe(ends) ? fork() : -1;
  if (minder < 0) {
    sigaction(SIGCHLD, &before, NULL);
    return format("%s could not be started: %s", title, strerror(errno));
  }
  struct fields answer = {0};
  if (minder == 0) {
    signal(SIGCHLD, SIG_DFL);
    close_others(ends[1]);
    fields_add(&answer, "failure", mind(command, variables, limit_ms));
    _exit(!write_all(ends[1], answer.bytes, answer.size));
  }
  close(ends[1]);
  fields_read_all(&answer, ends[0]);
  close(ends[0]);
  /* Fails once the child has gone. */
  waitpid(minder, NULL, 0);
  sigaction(SIGCHLD, &before, NULL);
  const char *failure = fields_find(&answer, "failure");
  if (failure == NULL) failure = "was killed.";
  return *failure == '\0' ? NULL : format("%s %s", title, failure);
}
