#include "task_prolog.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "basics.h"
#include "fields.h"

extern char **environ;

static char *after(char *line, const char *word) {
  return strncmp(line, word, strlen(word)) == 0 ? line + strlen(word) : NULL;
}

void task_prolog_obey(char *line, struct environment *environment) {
  char *rest;
  line += strspn(line, " \t");
  if ((rest = after(line, "print ")) != NULL) {
    dprintf(STDOUT_FILENO, "%s\n", rest);
  } else if ((rest = after(line, "export ")) != NULL) {
    environment_put(environment, rest + strspn(rest, " "));
  } else if ((rest = after(line, "unset ")) != NULL) {
    environment_remove(environment, rest + strspn(rest, " "));
  }
}

void task_prolog_run(const char *program, struct environment *environment) {
  int ends[2], status = 0;
  pid_t child = open_pipe(ends) ? fork() : -1;
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    environ = environment->entries;
    execlp(program, program, (char *)NULL);
    if (errno == ENOENT) execl(program, program, (char *)NULL);
  }
  if (child <= 0) {
    dprintf(STDERR_FILENO, "srun: error: --task-prolog: %s: %s\n", program, strerror(errno));
    _exit(1);
  }
  close(ends[1]);
  struct fields printed = {0};
  fields_read_all(&printed, ends[0]);
  fields_add_all(&printed, &(struct fields){"", 1});
  waitpid(child, &status, 0);
  for (char *line = strtok(printed.bytes, "\n"); line != NULL; line = strtok(NULL, "\n")) {
    task_prolog_obey(line, environment);
  }
  if (status != 0) _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 1);
}
