#include "care.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"
#include "environment.h"
#include "hook.h"
#include "script.h"

/* Only root can empty a folder that a job made read-only. */
static char REMOVE[] = "[ \"$(id -u)\" = 0 ] || chmod -R u+rwX \"$0\"; exec rm -rf \"$0\"";

const char *care_scratch(const struct fields *launch, const char *folder) {
  const char *named = fields_find(launch, "scratch");
  return named != NULL ? named : format("%s/scratch", folder);
}

bool care_make_scratch(struct fields *launch, const char *folder) {
  const char *scratch = care_scratch(launch, folder);
  if (mkdir(scratch, 0700) != 0) return false;
  const char *variable = format("SLURM_TMPDIR=%s", scratch);
  fields_add(launch, "env", variable);
  fields_add(launch, "device_env", variable);
  return true;
}

/* None of the owner's own variables reach a program that runs as the agent. */
static const char *run(const struct fields *launch, const char *folder, const char *what,
                       char **command, const struct fields *details) {
  struct environment environment = {0};
  size_t cursor = 0;
  for (char *field, *entry; (field = fields_next(launch, &cursor)) != NULL;) {
    if ((entry = field_value(field, "hook_env")) != NULL) environment_put(&environment, entry);
  }
  environment_set(&environment, "SLURM_TMPDIR", care_scratch(launch, folder));
  /* A node that only held the job does not know how its script ended. */
  if (details != NULL && !fields_number(launch, "holds", 0)) {
    environment_put(&environment,
                    format("SLURM_JOB_EXIT_CODE2=%d:%d", (int)fields_number(details, "exit_code", 0),
                           (int)fields_number(details, "signal", 0)));
  }
  return hook_run(format("The %s of job %s", what, fields_text(launch, "job")), command,
                  environment.entries, fields_number(launch, "hook_ms", 0));
}

static const char *run_named(const struct fields *launch, const char *folder, const char *name,
                             const struct fields *details) {
  char *command[] = {fields_find(launch, name), NULL};
  return command[0] == NULL ? NULL : run(launch, folder, name, command, details);
}

const char *care_before(const struct fields *launch, const char *folder) {
  return run_named(launch, folder, "prolog", NULL);
}

static bool is_scratch_gone(const struct fields *launch, const char *folder) {
  bool ours = fields_find(launch, "scratch") != NULL || script_is_our_folder(folder);
  return !ours || rmdir(care_scratch(launch, folder)) == 0 || errno == ENOENT;
}

bool care_is_needed_after(const struct fields *launch, const char *folder) {
  return fields_find(launch, "epilog") != NULL || !is_scratch_gone(launch, folder);
}

void care_after(const struct fields *launch, const char *folder, struct fields *details) {
  const char *fault = run_named(launch, folder, "epilog", details);
  if (!is_scratch_gone(launch, folder)) {
    char *command[] = {"/bin/sh", "-c", REMOVE, (char *)care_scratch(launch, folder), NULL};
    const char *left = run(launch, folder, "removal of the scratch folder", command, NULL);
    if (fault == NULL) fault = left;
  }
  if (fault != NULL && fields_find(details, "fault") == NULL) fields_add(details, "fault", fault);
}
