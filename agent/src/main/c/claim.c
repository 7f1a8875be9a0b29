#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"
#include "care.h"
#include "confine.h"
#include "helper.h"
#include "journal.h"
#include "modes.h"
#include "mounts.h"
#include "port.h"
#include "scratch.h"
#include "script.h"
#include "supervise.h"
#include "tracking.h"

static _Noreturn void die_of_spool(const char *path) {
  die(format("Cannot use %s in the agent's spool: %s.", path, strerror(errno)));
}

static int open_fifo(const char *path) {
  if (mkfifo(path, 0600) != 0 && errno != EEXIST) die_of_spool(path);
  int fifo = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
  if (fifo < 0) die_of_spool(path);
  return fifo;
}

static bool detach(void) {
  int nothing = open("/dev/null", O_RDWR);
  if (nothing < 0) return false;
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) dup2(nothing, stream);
  close(nothing);
  return true;
}

/* One sync of the folder makes the claim, and the journal's name, outlast a power failure. */
static bool sync_claim(void) {
  int folder = open("runs", O_RDONLY);
  return folder >= 0 && fsync(folder) == 0 && close(folder) == 0;
}

/* Returns NULL, or the step that failed. */
static const char *prepare(struct claim *claim, const char *run) {
  if (!detach()) return "start a supervisor";
  int record = open(run_path(run, "claimed"), O_RDONLY);
  if (record < 0 || !fields_read_all(&claim->launch, record)) return "read its spool";
  close(record);
  if (!port_open(&claim->launch)) return "listen for steps at its --step-address";
  claim->folder = script_make_folder(run);
  if (claim->folder == NULL) return "make a folder in /tmp";
  helper_open(&claim->launch, claim->folder);
  struct fields opening = {0};
  fields_add(&opening, "boot", tracking_boot());
  fields_add(&opening, "folder", claim->folder);
  /* An empty journal is taken for damage, and a prolog leaves time for a power failure. */
  bool written = fields_find(&claim->launch, "prolog") != NULL
                     ? journal_commit(claim->journal, &opening)
                     : journal_append(claim->journal, &opening);
  if (!written || !sync_claim()) return "write to its spool";
  return scratch_make(&claim->launch, claim->folder) ? NULL : "make the job's scratch folder";
}

/* A job whose prolog fails has not run, so it may be requeued like one whose node died. */
static struct outcome attempt(const struct claim *claim) {
  struct outcome outcome = {.cause = "LAUNCH_FAILED"};
  const char *refusal = care_identify(&claim->launch);
  if (refusal != NULL) {
    fields_add(&outcome.details, "message", refusal);
    return outcome;
  }
  const char *fault = care_before(&claim->launch, claim->folder);
  if (fault == NULL) {
    mounts_enter(&claim->launch, claim->folder);
    outcome = supervise(claim);
    mounts_leave();
    return outcome;
  }
  outcome.cause = "NODE_DIED";
  fields_add(&outcome.details, "message", fault);
  fields_add(&outcome.details, "fault", fault);
  return outcome;
}

/* The result is kept first, so that a node which dies in the epilog does not run the job again. */
static void clean_up(const struct claim *claim, struct outcome *outcome, int64_t time_ms) {
  if (!care_is_needed_after(&claim->launch, claim->folder)) return;
  struct fields result = {0};
  fields_add_all(&result, &outcome->details);
  fields_add(&result, "cause", outcome->cause);
  fields_add_number(&result, "finished", time_ms);
  journal_commit(claim->journal, &result);
  care_after(&claim->launch, claim->folder, &outcome->details);
}

int claim_run(const char *run, bool allow_root, int64_t grace_ms) {
  const int ignored[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGUSR1, SIGUSR2};
  for (size_t index = 0; index < sizeof ignored / sizeof *ignored; index++) {
    signal(ignored[index], SIG_IGN);
  }
  const char *record = run_path(run, "launch");
  if (access(record, F_OK) != 0) return 0;

  /* Opened before the claim: a claimed run whose events have no writer has no supervisor. */
  struct claim claim = {.run = run, .allow_root = allow_root, .grace_ms = grace_ms};
  claim.events = open_fifo(run_path(run, "events"));
  claim.orders = open_fifo(run_path(run, "orders"));
  claim.journal = journal_open(run);
  if (claim.journal < 0) die_of_spool(run_path(run, "journal"));
  if (rename(record, run_path(run, "claimed")) != 0) {
    if (errno == ENOENT) return 0;
    die_of_spool(record);
  }

  wall_ms(); /* Before any fork, so that the start and the end are on one clock. */
  const char *failed_step = prepare(&claim, run);
  struct outcome outcome = failed_step == NULL ? attempt(&claim) : node_failure(failed_step);
  int64_t time_ms = wall_ms();
  port_sync();
  confine_remove(fields_find(&claim.launch, "cgroup"));
  if (failed_step == NULL) clean_up(&claim, &outcome, time_ms);
  if (claim.folder != NULL) script_remove(claim.folder);
  journal_end(claim.journal, &outcome.details, outcome.cause, time_ms);
  return 0;
}
