#include "login.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "basics.h"
#include "fields.h"

enum { CACHE_SECONDS = 60, MOST_OUTPUT_BYTES = 4 << 20 };

/* The marks part the variables from whatever the profile prints. Any shell reads this line. */
#define BEGIN "ALLOT-LOGIN-BEGIN"
#define END "ALLOT-LOGIN-END"
static const char COMMAND[] = "echo " BEGIN "; /usr/bin/env -0; echo " END;

/* What lies between the marks. Its bytes are NULL unless both are there. */
static struct fields between_marks(const struct fields *output) {
  struct fields none = {0};
  if (output->size == 0) return none;
  char *begin = memmem(output->bytes, output->size, BEGIN "\n", sizeof BEGIN);
  if (begin == NULL) return none;
  begin += sizeof BEGIN;
  char *end = memmem(begin, output->size - (size_t)(begin - output->bytes), END "\n", sizeof END);
  return end == NULL ? none : (struct fields){begin, (size_t)(end - begin)};
}

static _Noreturn void exec_shell(const struct owner *owner, char **variables, int output) {
  setpgid(0, 0);
  dup2(output, STDOUT_FILENO);
  close_others(-1);
  if (owner_log_in(owner) != NULL || (chdir(owner->home) != 0 && chdir("/") != 0)) _exit(1);
  umask(022);
  /* A leading dash makes a login shell of every shell; csh refuses -l beside -c. */
  const char *slash = strrchr(owner->shell, '/');
  char *name = format("-%s", slash == NULL ? owner->shell : slash + 1);
  execle(owner->shell, name, "-c", COMMAND, (char *)NULL, variables);
  _exit(1);
}

static struct fields ask_shell(const struct owner *owner, char **variables) {
  struct fields output = {0};
  int ends[2];
  if (!open_pipe(ends)) return output;
  pid_t shell = fork();
  if (shell == 0) exec_shell(owner, variables, ends[1]);
  close(ends[1]);
  /* The end of the pipe is not awaited: a daemon that the profile started may hold it open. */
  while (output.size < MOST_OUTPUT_BYTES && between_marks(&output).bytes == NULL) {
    if (fields_read(&output, ends[0]) <= 0) break;
  }
  close(ends[0]);
  if (shell > 0) {
    kill(-shell, SIGKILL);
    waitpid(shell, NULL, 0);
  }
  return output;
}

static bool is_fresh(int cache) {
  struct stat status;
  if (fstat(cache, &status) != 0) return false;
  time_t age = time(NULL) - status.st_mtime;
  return age >= -1 && age < CACHE_SECONDS;
}

/* The cache is locked, so a burst of one user's jobs runs the profile once. */
static struct fields profile_variables(const struct owner *owner, char **variables) {
  int cache = open(format("login/%u", (unsigned)owner->uid), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  flock(cache, LOCK_EX);
  struct fields output = {0};
  if (is_fresh(cache)) fields_read_all(&output, cache);
  if (between_marks(&output).bytes == NULL) {
    output = ask_shell(owner, variables);
    if (ftruncate(cache, 0) == 0 && lseek(cache, 0, SEEK_SET) == 0) {
      write_all(cache, output.bytes, output.size);
    }
  }
  close(cache);
  return between_marks(&output);
}

void login_environment(struct environment *environment, const struct owner *owner) {
  environment_set(environment, "HOME", owner->home);
  environment_set(environment, "USER", owner->name);
  environment_set(environment, "LOGNAME", owner->name);
  environment_set(environment, "SHELL", owner->shell);
  environment_set(environment, "PATH", "/usr/local/bin:/usr/bin:/bin");
  struct fields variables = profile_variables(owner, environment->entries);
  size_t cursor = 0;
  for (char *entry; (entry = fields_next(&variables, &cursor)) != NULL;) {
    bool of_that_shell =
        field_value(entry, "_") || field_value(entry, "SHLVL") || field_value(entry, "OLDPWD");
    if (!of_that_shell) environment_put(environment, entry);
  }
}
