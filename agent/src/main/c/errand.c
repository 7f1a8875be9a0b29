#include "errand.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "basics.h"
#include "owner.h"

enum { BRIEF_MS = 2000 };

struct owners_work {
  errand *work;
  const void *detail;
};

/* Returns whether the pipe closed in time, which it does only as the child exits. */
static bool await(int pipe, struct fields *answer, int64_t deadline) {
  for (int64_t left; (left = deadline - steady_ms()) > 0;) {
    bool ready = poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, (int)left) > 0;
    if (ready && fields_read(answer, pipe) <= 0) return true;
  }
  return false;
}

struct fields errand_run(errand *work, const struct fields *launch, const void *detail,
                         int64_t patience_ms) {
  struct fields answer = {0};
  int ends[2];
  if (!open_pipe(ends)) return answer;
  pid_t child = fork();
  if (child == 0) {
    close_others(ends[1]);
    work(launch, detail, &answer);
    _exit(!write_all(ends[1], answer.bytes, answer.size));
  }
  close(ends[1]);
  if (!await(ends[0], &answer, steady_ms() + patience_ms)) {
    answer.size = 0;
    if (child > 0) kill(child, SIGKILL);
  } else if (child > 0) {
    waitpid(child, NULL, 0);
  }
  close(ends[0]);
  return answer;
}

static void work_as_owner(const struct fields *launch, const void *detail, struct fields *answer) {
  const struct owners_work *task = detail;
  struct owner owner;
  if (owner_find(&owner, fields_text(launch, "owner"), true) != NULL) return;
  if (owner_become(&owner) == NULL) task->work(launch, task->detail, answer);
}

struct fields errand_as_owner(errand *work, const struct fields *launch, const void *detail) {
  return errand_run(work_as_owner, launch, &(struct owners_work){work, detail}, BRIEF_MS);
}
