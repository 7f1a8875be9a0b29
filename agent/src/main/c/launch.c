#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"
#include "confine.h"
#include "environment.h"
#include "login.h"
#include "owner.h"
#include "room.h"
#include "scratch.h"
#include "script.h"
#include "tracking.h"
#include "ulimits.h"

enum { PROFILE_SECONDS = 30 };

static int report_pipe;
static struct fields slow_profile;
static uid_t owner_uid;

static _Noreturn void fail(const char *sentence) {
  struct fields failure = {0};
  fields_add(&failure, "failure", sentence);
  write_all(report_pipe, failure.bytes, failure.size);
  _exit(1);
}

/* For what would fail whatever the job. */
static _Noreturn void fail_by_node(const char *sentence) {
  write_all(report_pipe, "by_node=1", sizeof "by_node=1");
  fail(sentence);
}

static void on_slow_profile(int number) {
  (void)number;
  write_all(report_pipe, slow_profile.bytes, slow_profile.size);
  _exit(1);
}

static void add_login_environment(struct environment *environment, const struct owner *owner) {
  fields_add(&slow_profile, "failure",
             format("The login profile of '%s' (shell %s) did not finish within %d s. Remove what "
                    "it waits for, or send the environment with the job.",
                    owner->name, owner->shell, PROFILE_SECONDS));
  signal(SIGALRM, on_slow_profile);
  alarm(PROFILE_SECONDS);
  login_environment(environment, owner);
  alarm(0);
}

static void add_job_environment(struct environment *environment, const struct fields *launch,
                                const struct owner *owner, const char *work_dir) {
  environment_set(environment, "SLURM_SUBMIT_DIR", work_dir);
  size_t cursor = 0;
  for (char *field; (field = fields_next(launch, &cursor)) != NULL;) {
    char *entry = field_value(field, "env");
    if (entry != NULL) environment_put(environment, entry);
  }
  environment_set(environment, "PWD", work_dir);
  environment_set(environment, "ALLOT_STEP_ADDRESS", fields_text(launch, "step_address"));
  environment_set(environment, "ALLOT_STEP_CREDENTIAL", fields_text(launch, "step_credential"));
  const char *helper = fields_find(launch, "helper_name");
  if (helper != NULL) environment_set(environment, "ALLOT_STEP_HELPER", helper);
  environment_put(environment, format("SLURM_JOB_UID=%u", (unsigned)owner->uid));
  environment_put(environment, format("SLURM_JOB_GID=%u", (unsigned)owner->gid));
  environment_put(environment, format("SLURM_TASK_PID=%d", (int)getpid()));
}

/* Every write appends, so output and errors may be one file under any two names. */
static void redirect(int stream, const char *path, bool append, const struct owner *owner) {
  int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | (append ? 0 : O_TRUNC), 0666);
  if (file < 0) {
    int cause = errno;
    fail(format("Cannot open the output file %s as '%s': %s. %s", path, owner->name,
                strerror(cause),
                cause == ENOENT                      ? "Create its folder first, or choose another path."
                : cause == ENOSPC || cause == EDQUOT ? "Make room there, or choose another path."
                                                     : "Choose a file that this user can write."));
  }
  if (room_is_lacking(file)) {
    fail(format("The disk of the output file %s is full. Make room there, or choose another path.",
                path));
  }
  dup2(file, stream);
  close(file);
}

static void read_from(const char *path, const struct owner *owner) {
  int file = open(path, O_RDONLY | O_NOCTTY);
  if (file < 0) {
    fail(format("Cannot open the input file %s as '%s': %s. Name a file that this user can read.",
                path, owner->name, strerror(errno)));
  }
  dup2(file, STDIN_FILENO);
  close(file);
}

static void report_start(struct fields *start, const struct fields *launch) {
  fields_add(start, "step_address", fields_text(launch, "step_address"));
  fields_add(start, "step_credential", fields_text(launch, "step_credential"));
  fields_add(start, "step_details", fields_text(launch, "step_details"));
  fields_add_number(start, "uid", owner_uid);
  fields_add_number(start, "started", wall_ms());
  /* Fails only if the supervisor is gone, and then the script must not run. */
  if (!write_all(report_pipe, start->bytes, start->size)) _exit(1);
}

/* Stands in for the script on a job's other nodes, until the supervisor kills it. */
static _Noreturn void hold_node(const struct fields *launch) {
  for (int number = 1; number < NSIG; number++) signal(number, SIG_IGN);
  report_start(&(struct fields){0}, launch);
  close(report_pipe);
  for (;;) pause();
}

void launch_script(const struct fields *launch, const char *folder, bool allow_root, int report) {
  report_pipe = report;
  struct owner owner;
  const char *refusal = owner_find(&owner, fields_text(launch, "owner"), allow_root);
  if (refusal != NULL) fail(refusal);
  owner_uid = owner.uid;
  if (geteuid() == 0 && lchown(scratch_path(launch, folder), owner.uid, owner.gid) != 0) {
    fail_by_node(format("The node cannot give the job its scratch folder: %s. Tell an "
                        "administrator.",
                        strerror(errno)));
  }
  if (fields_number(launch, "holds", 0)) hold_node(launch);

  const char *work_dir = resolve(owner.home, fields_text(launch, "work_dir"));
  struct environment environment = {0};
  if (fields_number(launch, "login", 0)) add_login_environment(&environment, &owner);
  add_job_environment(&environment, launch, &owner, work_dir);
  environment_set(&environment, TRACKING_VARIABLE, folder);

  char *script = script_write(folder, fields_text(launch, "script"), &owner);
  if (script == NULL) {
    fail_by_node(format("Cannot write the script in %s: %s. Make room in the node's /tmp.", folder,
                        strerror(errno)));
  }

  const char *nodes = fields_find(launch, "node_file");
  if (nodes != NULL) {
    char *path = script_write_nodes(folder, nodes, &owner);
    if (path == NULL) {
      fail_by_node(format("Cannot write the node file in %s: %s. Make room in the node's /tmp.",
                          folder, strerror(errno)));
    }
    environment_set(&environment, "PBS_NODEFILE", path);
  }

  if (!confine_enter(launch)) {
    fail_by_node(
        format("The node cannot hold the job to its CPUs and memory: %s. Tell an administrator.",
               strerror(errno)));
  }
  refusal = owner_log_in(&owner);
  if (refusal != NULL) fail(refusal);
  umask((mode_t)fields_number(launch, "umask", 022) & 0777);
  if (chdir(work_dir) != 0) {
    fail(format("Cannot enter the working directory %s as '%s': %s. Create it on the node, or "
                "choose one that this user can enter.",
                work_dir, owner.name, strerror(errno)));
  }
  const char *input = fields_find(launch, "stdin_path");
  if (input != NULL) read_from(resolve(work_dir, input), &owner);
  bool append = fields_number(launch, "append", 0);
  const char *output = resolve(work_dir, fields_text(launch, "stdout_path"));
  const char *errors = resolve(work_dir, fields_text(launch, "stderr_path"));
  redirect(STDOUT_FILENO, output, append, &owner);
  if (strcmp(output, errors) == 0) {
    dup2(STDOUT_FILENO, STDERR_FILENO);
  } else {
    redirect(STDERR_FILENO, errors, append, &owner);
  }

  char **command = script_command(launch, script);
  struct fields start = {0};
  fields_add(&start, "work_dir", work_dir);
  fields_add(&start, "stdout_path", output);
  fields_add(&start, "stderr_path", errors);
  report_start(&start, launch);
  ulimits_apply(launch, fields_text(launch, "kept_limits"));
  execve(command[0], command, environment.entries);
  int cause = errno;
  fail(format("Cannot run the interpreter %.1024s: %s. %s", command[0], strerror(cause),
              cause == E2BIG ? "Send fewer or shorter arguments and variables."
                             : "Name a program that the node has in the script's #! line."));
}
