#include "care.h"

#include "basics.h"
#include "environment.h"
#include "errand.h"
#include "hook.h"
#include "mounts.h"
#include "owner.h"
#include "scratch.h"

/* Only root can empty a folder that a job made read-only. */
static char REMOVE[] = "[ \"$(id -u)\" = 0 ] || chmod -R u+rwX \"$0\"; exec rm -rf \"$0\"";

static struct fields identity;

static void look_up(const struct fields *launch, const void *detail, struct fields *answer) {
  (void)detail;
  struct owner owner;
  const char *refusal = owner_find(&owner, fields_text(launch, "owner"), true);
  if (refusal != NULL) {
    fields_add(answer, "failure", refusal);
    return;
  }
  fields_add(answer, "hook_env", format("SLURM_JOB_UID=%u", (unsigned)owner.uid));
  fields_add(answer, "hook_env", format("SLURM_UID=%u", (unsigned)owner.uid));
  fields_add(answer, "hook_env", format("SLURM_JOB_GID=%u", (unsigned)owner.gid));
  fields_add(answer, "hook_env",
             format("SLURM_JOB_WORK_DIR=%s", resolve(owner.home, fields_text(launch, "work_dir"))));
}

static bool is_identified(void) { return fields_find(&identity, "hook_env") != NULL; }

const char *care_identify(const struct fields *launch) {
  if (fields_find(launch, "prolog") == NULL && fields_find(launch, "epilog") == NULL) return NULL;
  identity = errand_run(look_up, launch, NULL, fields_number(launch, "launch_ms", 0));
  if (is_identified()) return NULL;
  const char *refusal = fields_find(&identity, "failure");
  return refusal != NULL ? refusal
                         : "The node's user directory did not answer. Tell an administrator.";
}

static void add_variables(struct environment *environment, const struct fields *fields) {
  size_t cursor = 0;
  for (char *field, *entry; (field = fields_next(fields, &cursor)) != NULL;) {
    if ((entry = field_value(field, "hook_env")) != NULL) environment_put(environment, entry);
  }
}

/* None of the owner's own variables reach a program that runs as the agent. */
static const char *run(const struct fields *launch, const char *folder, const char *what,
                       char **command, const struct fields *details) {
  struct environment environment = {0};
  add_variables(&environment, launch);
  add_variables(&environment, &identity);
  environment_set(&environment, "SLURM_TMPDIR", scratch_path(launch, folder));
  environment_set(&environment, "SLURM_SCRIPT_CONTEXT",
                  details == NULL ? "prolog_slurmd" : "epilog_slurmd");
  /* A node that only held the job does not know how its script ended. */
  if (details != NULL && !fields_number(launch, "holds", 0)) {
    int code = (int)fields_number(details, "exit_code", 0) & 0xff;
    int signal = (int)fields_number(details, "signal", 0);
    environment_put(&environment, format("SLURM_JOB_EXIT_CODE=%d", code << 8 | signal));
    environment_put(&environment, format("SLURM_JOB_EXIT_CODE2=%d:%d", code, signal));
  }
  return hook_run(format("The %s of job %s", what, fields_text(launch, "job")), command,
                  environment.entries, fields_number(launch, "hook_ms", 0));
}

/* Returns the first failure. Epilogs, which have the run's details, go on after one. */
static const char *run_each(const struct fields *launch, const char *folder, const char *name,
                            const struct fields *details) {
  const char *first = NULL;
  size_t cursor = 0;
  for (char *field; is_identified() && (field = fields_next(launch, &cursor)) != NULL;) {
    char *command[] = {field_value(field, name), NULL};
    const char *failure = command[0] == NULL ? NULL : run(launch, folder, name, command, details);
    if (first == NULL) first = failure;
    if (first != NULL && details == NULL) break;
  }
  return first;
}

const char *care_before(const struct fields *launch, const char *folder) {
  return run_each(launch, folder, "prolog", NULL);
}

bool care_is_needed_after(const struct fields *launch, const char *folder) {
  return fields_find(launch, "epilog") != NULL || mounts_leftover(launch, folder) != NULL ||
         scratch_is_left(launch, folder);
}

static void note(struct fields *details, const char *fault) {
  if (fault != NULL && fields_find(details, "fault") == NULL) fields_add(details, "fault", fault);
}

static const char *remove_tree(const struct fields *launch, const char *folder, const char *tree) {
  char *command[] = {"/bin/sh", "-c", REMOVE, (char *)tree, NULL};
  return run(launch, folder, "removal of the scratch folder", command, NULL);
}

void care_after(const struct fields *launch, const char *folder, struct fields *details) {
  note(details, run_each(launch, folder, "epilog", details));
  const char *tmp = mounts_leftover(launch, folder);
  if (tmp != NULL) note(details, remove_tree(launch, folder, tmp));
  if (scratch_is_left(launch, folder)) {
    note(details, remove_tree(launch, folder, scratch_path(launch, folder)));
    /* Its home goes too, now that it is empty. */
    scratch_is_left(launch, folder);
  }
}
