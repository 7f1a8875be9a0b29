/* Forks supervisors, which costs a fraction of what loading this program anew for each would. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "basics.h"
#include "fields.h"
#include "modes.h"
#include "owner.h"

/* The child lets go of its standard error once the run is claimed, or says there why it is not. */
static bool fork_supervisor(const char *run, bool allow_root, int64_t grace_ms,
                            struct fields *answer) {
  int errors[2];
  if (!open_pipe(errors)) return false;
  pid_t child = fork();
  if (child == 0) {
    setsid();
    signal(SIGCHLD, SIG_DFL);
    name_process(format("job %s", run));
    /* The agent must see its pipes close with the launcher, whatever becomes of this child. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) dup2(errors[1], stream);
    close(errors[0]);
    close(errors[1]);
    _exit(claim_run(run, allow_root, grace_ms));
  }
  int cause = errno;
  close(errors[1]);
  fields_read_all(answer, errors[0]);
  close(errors[0]);
  errno = cause;
  return child > 0;
}

int launch_runs(bool allow_root, int64_t grace_ms) {
  signal(SIGCHLD, SIG_IGN);
  owner_preload();
  struct fields requests = {0};
  while (fields_read(&requests, STDIN_FILENO) > 0) {
    size_t cursor = 0;
    for (char *request; (request = fields_next(&requests, &cursor)) != NULL;) {
      struct fields answer = {0};
      if (!fork_supervisor(field_value(request, "run"), allow_root, grace_ms, &answer)) {
        const char *cause = strerror(errno);
        write_all(STDOUT_FILENO, cause, strlen(cause));
      }
      write_all(STDOUT_FILENO, answer.bytes, answer.size);
      write_all(STDOUT_FILENO, "", 1);
      free(answer.bytes);
    }
    requests.size -= cursor;
    memmove(requests.bytes, requests.bytes + cursor, requests.size);
  }
  return 0;
}
