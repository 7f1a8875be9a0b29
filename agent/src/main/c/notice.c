#include "notice.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "basics.h"
#include "errand.h"

#define PREFIX "slurmstepd: error: "

const char *notice_of_ending(const struct fields *launch, const char *cause) {
  time_t now = time(NULL);
  char moment[32];
  strftime(moment, sizeof moment, "%Y-%m-%dT%H:%M:%S", localtime(&now));
  return format(PREFIX "*** JOB %s ON %s CANCELLED AT %s%s%s ***\n", fields_text(launch, "job"),
                fields_text(launch, "node"), moment, *cause == '\0' ? "" : " DUE TO ", cause);
}

const char *notice_of_memory(const struct fields *launch, int64_t kills) {
  return format(PREFIX "Detected %" PRId64 " oom_kill event%s in StepId=%s.batch. Some of the step "
                       "tasks have been OOM Killed.\n",
                kills, kills == 1 ? "" : "s", fields_text(launch, "job"));
}

static void append(const struct fields *launch, const void *detail, struct fields *answer) {
  (void)launch, (void)answer;
  const char *const *path_and_line = detail;
  int file = open(path_and_line[0], O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY);
  if (file >= 0) write_all(file, path_and_line[1], strlen(path_and_line[1]));
}

void notice_write(const struct fields *launch, const struct fields *start, const char *line) {
  const char *path_and_line[] = {fields_find(start, "stderr_path"), line};
  if (path_and_line[0] != NULL) errand_as_owner(append, launch, path_and_line);
}
