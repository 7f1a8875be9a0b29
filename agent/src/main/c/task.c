#include "task.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"
#include "tracking.h"
#include "ulimits.h"

extern char **environ;

static const char *const PATH_KEYS[] = {"stdin_path", "stdout_path", "stderr_path"};
static struct rlimit inherited_files;

void task_resize(int terminal, const char *size) {
  struct winsize window = {0};
  if (sscanf(size, "%hu %hu", &window.ws_row, &window.ws_col) == 2) {
    ioctl(terminal, TIOCSWINSZ, &window);
  }
}

static void split(struct step_launch *step, const struct fields *launch) {
  struct fields *part = &step->common;
  *part = (struct fields){launch->bytes, 0};
  size_t cursor = 0;
  for (char *field; (field = fields_next(launch, &cursor)) != NULL;) {
    if (field_value(field, "task") != NULL) {
      step->tasks = resize(step->tasks, (step->count + 1) * sizeof(struct task));
      step->tasks[step->count] = (struct task){.own = {field, 0}, .ends = {-1, -1, -1, -1}};
      part = &step->tasks[step->count++].own;
    }
    part->size += strlen(field) + 1;
  }
}

static void add_variables(struct environment *environment, const struct fields *fields) {
  size_t cursor = 0;
  for (char *field, *entry; (field = fields_next(fields, &cursor)) != NULL;) {
    if ((entry = field_value(field, "env")) != NULL) environment_put(environment, entry);
  }
}

static char **command_of(const struct fields *common) {
  char **words = resize(NULL, sizeof(char *));
  size_t count = 0, cursor = 0;
  for (char *field, *word; (field = fields_next(common, &cursor)) != NULL;) {
    if ((word = field_value(field, "arg")) == NULL) continue;
    words = resize(words, (count + 2) * sizeof(char *));
    words[count++] = word;
  }
  words[count] = NULL;
  return words;
}

static _Noreturn void become_task(const struct step_launch *step, const struct task *task,
                                  const int ends[CHANNELS]) {
  reset_signals();
  if (task->on_terminal) {
    setsid();
    ioctl(ends[INPUT], TIOCSCTTY, 0);
  } else {
    /* So that "kill 0" reaches neither other steps nor the supervisor. */
    setpgid(0, 0);
  }
  for (int stream = INPUT; stream <= ERRORS; stream++) dup2(ends[stream], stream);
  struct environment environment = {0};
  add_variables(&environment, &step->common);
  add_variables(&environment, &task->own);
  environment_set(&environment, TRACKING_VARIABLE, step->folder);
  environment_put(&environment, format("SLURM_JOB_UID=%u", (unsigned)getuid()));
  environment_put(&environment, format("SLURM_JOB_GID=%u", (unsigned)getgid()));
  environment_put(&environment, format("SLURM_TASK_PID=%d", (int)getpid()));
  if (ends[PMI] >= 0) {
    /* Above the descriptors that shell scripts use. The owner cannot enter the spool by name. */
    environment_put(&environment, format("PMI_FD=%d", fcntl(ends[PMI], F_DUPFD, 11)));
    environment_put(&environment, format("FLUX_PMI_LIBRARY_PATH=/dev/fd/%d",
                                         fcntl(step->pmi_library, F_DUPFD, 11)));
  }
  setrlimit(RLIMIT_NOFILE, &inherited_files);
  char **command = command_of(&step->common);
  environ = environment.entries;
  ulimits_apply(&step->common, step->kept_limits);
  execvp(command[0], command);
  int cause = errno;
  dprintf(STDERR_FILENO, "srun: error: execve(): %s: %s\n", command[0], strerror(cause));
  _exit(cause);
}

static bool open_terminal(struct task *task, int ends[CHANNELS], const char *size) {
  int master = posix_openpt(O_RDWR | O_NOCTTY);
  if (master < 0 || grantpt(master) != 0 || unlockpt(master) != 0) return false;
  ends[INPUT] = open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
  ends[OUTPUT] = fcntl(ends[INPUT], F_DUPFD_CLOEXEC, 0);
  ends[ERRORS] = fcntl(ends[INPUT], F_DUPFD_CLOEXEC, 0);
  task->ends[OUTPUT] = master;
  task->ends[INPUT] = dup(master);
  task->on_terminal = true;
  task_resize(master, size);
  return ends[ERRORS] >= 0 && task->ends[INPUT] >= 0;
}

static const char *start(const struct step_launch *step, struct task *task) {
  int ends[CHANNELS] = {-1, -1, -1, -1}, pair[2];
  const char *size = fields_find(&task->own, "terminal");
  if (size != NULL && !open_terminal(task, ends, size)) return "open a terminal";
  for (int stream = INPUT; size == NULL && stream <= ERRORS; stream++) {
    const char *path = fields_find(&task->own, PATH_KEYS[stream]);
    if (path != NULL) {
      int mode = stream == INPUT ? O_RDONLY : O_WRONLY | O_CREAT | O_APPEND;
      ends[stream] = open(path, mode | O_NOCTTY | O_CLOEXEC, 0666);
      if (ends[stream] < 0) return format("open %s", path);
    } else {
      if (!open_pipe(pair)) return "make a pipe";
      ends[stream] = pair[stream != INPUT];
      task->ends[stream] = pair[stream == INPUT];
    }
  }
  if (fields_number(&step->common, "pmi", 0)) {
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) != 0) return "make a socket";
    fcntl(pair[0], F_SETFD, FD_CLOEXEC);
    ends[PMI] = pair[0];
    task->ends[PMI] = pair[1];
  }
  for (int channel = 0; channel < CHANNELS; channel++) {
    fcntl(task->ends[channel], F_SETFD, FD_CLOEXEC);
    fcntl(task->ends[channel], F_SETFL, O_NONBLOCK);
  }
  pid_t child = fork();
  if (child < 0) return "start a process";
  if (child == 0) become_task(step, task, ends);
  task->id = child;
  for (int channel = 0; channel < CHANNELS; channel++) close(ends[channel]);
  return NULL;
}

/* Before any task starts, since several may share a file. Opening it again reports a failure. */
static void empty_files(const struct step_launch *step) {
  for (size_t index = 0; index < step->count; index++) {
    for (int stream = OUTPUT; stream <= ERRORS; stream++) {
      const char *path = fields_find(&step->tasks[index].own, PATH_KEYS[stream]);
      if (path != NULL && truncate(path, 0) != 0) continue;
    }
  }
}

const char *tasks_start(struct step_launch *step, const struct fields *launch) {
  split(step, launch);
  if (fields_find(&step->common, "arg") == NULL) return "the step has no command";
  getrlimit(RLIMIT_NOFILE, &inherited_files);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){inherited_files.rlim_max, inherited_files.rlim_max});
  umask((mode_t)fields_number(&step->common, "umask", 022) & 0777);
  const char *work_dir = fields_text(&step->common, "work_dir");
  if (chdir(work_dir) != 0) {
    return format("cannot enter %s: %s; choose another directory with --chdir", work_dir,
                  strerror(errno));
  }
  if (!fields_number(&step->common, "append", 0)) empty_files(step);
  for (size_t index = 0; index < step->count; index++) {
    const char *failed_step = start(step, &step->tasks[index]);
    if (failed_step == NULL) continue;
    return format("cannot %s: %s", failed_step, errno == EINTR ? "it blocks" : strerror(errno));
  }
  return NULL;
}
