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
#include <termios.h>
#include <unistd.h>

#include "basics.h"
#include "confine.h"
#include "task_prolog.h"
#include "tracking.h"
#include "ulimits.h"

extern char **environ;

enum { EPILOG_SECONDS = 60 };

static const char *const PATH_KEYS[] = {"stdin_path", "stdout_path", "stderr_path"};
static struct rlimit inherited_files;

void task_resize(int terminal, const char *size) {
  struct winsize window = {0};
  if (sscanf(size, "%hu %hu", &window.ws_row, &window.ws_col) == 2) {
    ioctl(terminal, TIOCSWINSZ, &window);
  }
}

void tasks_read(struct step_launch *step, const struct fields *launch) {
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

static struct environment environment_of(const struct step_launch *step, const struct task *task,
                                         pid_t id) {
  struct environment environment = {0};
  add_variables(&environment, &step->common);
  add_variables(&environment, &task->own);
  add_variables(&environment, &step->variables);
  environment_set(&environment, TRACKING_VARIABLE, step->folder);
  environment_put(&environment, format("SLURM_JOB_UID=%u", (unsigned)getuid()));
  environment_put(&environment, format("SLURM_JOB_GID=%u", (unsigned)getgid()));
  environment_put(&environment, format("SLURM_TASK_PID=%d", (int)id));
  return environment;
}

/* Nothing else can speak for a task by now, since its errors may go to a file on this node. */
static _Noreturn void fail(const char *action, const char *subject) {
  int cause = errno;
  dprintf(STDERR_FILENO, "srun: error: %s: %s: %s\n", action, subject, strerror(cause));
  _exit(cause);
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
  const char *cpus = fields_find(&task->own, "cpus");
  if (!confine_bind(0, cpus)) fail("cannot bind the task to CPUs", cpus);
  struct environment environment = environment_of(step, task, getpid());
  if (ends[PMI] >= 0) {
    /* Above the descriptors that shell scripts use. The owner cannot enter the spool by name. */
    environment_put(&environment, format("PMI_FD=%d", fcntl(ends[PMI], F_DUPFD, 11)));
    environment_put(&environment, format("FLUX_PMI_LIBRARY_PATH=/dev/fd/%d",
                                         fcntl(step->pmi_library, F_DUPFD, 11)));
  }
  setrlimit(RLIMIT_NOFILE, &inherited_files);
  const char *prolog = fields_find(&step->common, "task_prolog");
  if (prolog != NULL) task_prolog_run(prolog, &environment);
  char **command = command_of(fields_find(&task->own, "arg") != NULL ? &task->own : &step->common);
  if (command[0] == NULL) _exit(1);
  environ = environment.entries;
  ulimits_apply(&step->common, step->kept_limits);
  execvp(command[0], command);
  /* As in Slurm, the working directory comes after the PATH. */
  if (errno == ENOENT && access(command[0], X_OK) == 0) execv(command[0], command);
  fail("execve()", command[0]);
}

bool task_start_epilog(const struct step_launch *step, struct task *task) {
  const char *epilog = fields_find(&step->common, "task_epilog");
  pid_t child = epilog == NULL || task->in_epilog ? -1 : fork();
  if (child == 0) {
    reset_signals();
    setpgid(0, 0);
    alarm(EPILOG_SECONDS);
    environ = environment_of(step, task, task->id).entries;
    execlp(epilog, epilog, (char *)NULL);
    if (errno == ENOENT) execl(epilog, epilog, (char *)NULL);
    _exit(1);
  }
  if (child > 0) task->id = child;
  return task->in_epilog = child > 0;
}

/* The C library does not hold back what a program writes to a terminal. */
static bool open_unbuffered(int pair[2]) {
  struct termios settings;
  pair[0] = posix_openpt(O_RDWR | O_NOCTTY);
  if (pair[0] < 0 || grantpt(pair[0]) != 0 || unlockpt(pair[0]) != 0) return false;
  pair[1] = open(ptsname(pair[0]), O_WRONLY | O_NOCTTY | O_CLOEXEC);
  if (tcgetattr(pair[1], &settings) != 0) return false;
  cfmakeraw(&settings);
  return tcsetattr(pair[1], TCSANOW, &settings) == 0;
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

static struct task_failure failed(const char *cause, const char *subject) {
  return (struct task_failure){cause, subject};
}

static struct task_failure start(const struct step_launch *step, struct task *task) {
  int ends[CHANNELS] = {-1, -1, -1, -1}, pair[2];
  const char *size = fields_find(&task->own, "terminal");
  if (size != NULL && !open_terminal(task, ends, size)) return failed("terminal", "");
  for (int stream = INPUT; size == NULL && stream <= ERRORS; stream++) {
    const char *path = fields_find(&task->own, PATH_KEYS[stream]);
    if (path != NULL) {
      int mode = stream == INPUT ? O_RDONLY : O_WRONLY | O_CREAT | O_APPEND;
      ends[stream] = open(path, mode | O_NOCTTY | O_CLOEXEC, 0666);
      if (ends[stream] < 0) return failed("open", path);
    } else {
      bool unbuffered = stream == OUTPUT && fields_number(&step->common, "unbuffered", 0);
      if (!(unbuffered && open_unbuffered(pair)) && !open_pipe(pair)) return failed("stream", "");
      ends[stream] = pair[stream != INPUT];
      task->ends[stream] = pair[stream == INPUT];
    }
  }
  if (fields_number(&step->common, "pmi", 0)) {
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) != 0) return failed("stream", "");
    fcntl(pair[0], F_SETFD, FD_CLOEXEC);
    ends[PMI] = pair[0];
    task->ends[PMI] = pair[1];
  }
  for (int channel = 0; channel < CHANNELS; channel++) {
    fcntl(task->ends[channel], F_SETFD, FD_CLOEXEC);
    fcntl(task->ends[channel], F_SETFL, O_NONBLOCK);
  }
  pid_t child = fork();
  if (child < 0) return failed("fork", "");
  if (child == 0) become_task(step, task, ends);
  task->id = child;
  for (int channel = 0; channel < CHANNELS; channel++) close(ends[channel]);
  return failed(NULL, "");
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

struct task_failure tasks_start(struct step_launch *step) {
  getrlimit(RLIMIT_NOFILE, &inherited_files);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){inherited_files.rlim_max, inherited_files.rlim_max});
  umask((mode_t)fields_number(&step->common, "umask", 022) & 0777);
  const char *work_dir = fields_text(&step->common, "work_dir");
  if (chdir(work_dir) != 0) return failed("chdir", work_dir);
  if (!fields_number(&step->common, "append", 0)) empty_files(step);
  struct task_failure failure = {0};
  for (size_t index = 0; index < step->count && failure.cause == NULL; index++) {
    failure = start(step, &step->tasks[index]);
  }
  return failure;
}
