/* The supervisor: the part of the agent that a JVM cannot be. Only the agent calls it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"
#include "hook.h"
#include "modes.h"
#include "pmix_server.h"
#include "tls.h"

static bool allows_root(const char *word) { return strcmp(word, "allow-root") == 0; }

static void enter(const char *folder) {
  if (chdir(folder) != 0) die(format("Cannot enter %s: %s.", folder, strerror(errno)));
}

int main(int count, char **words) {
  /* First, so that a terminal's Ctrl-C meant for the agent cannot arrive after the claim. */
  setsid();
  reset_signals();
  close_others(-1);
  umask(077);
  if (count == 5 && strcmp(words[1], "launch") == 0) {
    enter(words[2]);
    return launch_runs(allows_root(words[3]), strtoll(words[4], NULL, 10));
  }
  if (count == 4 && strcmp(words[1], "settle") == 0) {
    enter(words[2]);
    return settle_run(words[3]);
  }
  if (count == 3 && strcmp(words[1], "read") == 0) {
    enter("/");
    return read_file(allows_root(words[2]));
  }
  if (count >= 5 && strcmp(words[1], "hook") == 0) {
    char *command[] = {words[4], NULL};
    const char *failure = hook_run(words[2], command, words + 5, strtoll(words[3], NULL, 10));
    if (failure != NULL) die(failure);
    return 0;
  }
  if (count >= 4 && strcmp(words[1], "count") == 0) {
    return count_instructions(atoi(words[2]), count - 3, words + 3);
  }
  if (count == 2 && strcmp(words[1], "libraries") == 0) {
    const char *pmix = pmix_version();
    printf("tls=%d%cpmix=%s%c", tls_is_installed(), 0, pmix == NULL ? "" : pmix, 0);
    return 0;
  }
  die("Usage: launch SPOOL allow-root|refuse-root GRACE_MS\n"
      "       settle SPOOL RUN\n"
      "       hook TITLE LIMIT_MS PROGRAM [NAME=VALUE]...\n"
      "       count MILLISECONDS CPU...\n"
      "       libraries\n"
      "       read allow-root|refuse-root\n");
}
